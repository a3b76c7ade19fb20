"""The real `linkbot calibrate`, with a simulated person at the terminal and at the stand-in NAO."""

import os
import re
import select
import signal
import subprocess
import time

import numpy as np
import pytest

from contract.rig import LINKBOT, arguments, linkbot
from linkbot.evaluation.calibration_score import score_behaviours
from linkbot.evaluation.classroom import Truth, moved_bells
from linkbot.evaluation.teacher import Hand
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup
from linkbot.values.paths import data_folder

PROMPT = re.compile(r"(\[Enter\]|\[\w/\w\]:|\) \[\w+\]:) $")


def prompts(process, transcript):
    """Each question, as the command asks it."""
    text = ""
    while True:
        assert select.select([process.stdout], [], [], 180)[0], "".join(transcript)
        if not (chunk := os.read(process.stdout.fileno(), 4096).decode(errors="replace")):
            return
        transcript.append(chunk)
        if PROMPT.search(text := text + chunk):
            yield text.splitlines()[-1]
            text = ""


def lead(peer, joints):
    pose = peer.joints()
    pose[peer.description.columns(joints.names)] = joints.angles
    peer.remote.guide(pose)
    before = None
    while before is None or np.abs(peer.joints() - before).max() > 0.003:
        before = peer.joints()
        time.sleep(0.06)


@pytest.fixture
def calibrating(peer):
    command, pipe = [*LINKBOT, "calibrate", *arguments(peer)], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, bufsize=0) as process:
        yield process
        process.terminate()
    peer.remote.lay(peer.layout, peer.layout.arrange(peer.scene))


@pytest.mark.only("qi")
def test_the_command_fits_a_higher_table_with_moved_bells(peer, calibrating):
    truth, transcript = Truth(peer.description, moved_bells(0.03, 270, 270)), []
    hand, retries = Hand(truth, np.random.default_rng(0)), 3
    peer.remote.crouch()
    for prompt in prompts(calibrating, transcript):
        if "Set the table" in prompt:
            for side in peer.description.arms:  # out of the table's way
                lead(peer, Hand(truth, np.random.default_rng(0)).way(f"Rest the {side} hand")[0])
            peer.remote.lay(truth.layout, truth.layout.arrange())
        for joints in hand.way(prompt):
            lead(peer, joints)
        retries -= "again" in prompt  # an overloaded computer holds the head
        calibrating.stdin.write(b"y\n" if "stiff" in prompt else b"n\n" if retries < 0 else b"\n")
    assert calibrating.wait() == 0, "".join(transcript)
    assert "take the table away" in "".join(transcript)
    assert [trial.fault for trial in score_behaviours(truth, data_folder())] == [""] * 8


@pytest.mark.only("qi")
def test_ctrl_c_keeps_the_earlier_calibration_and_moves_nothing(peer, calibrating):
    file, commands = Setup(Options()).calibration_file, len(peer.commands())
    before, transcript = file.read_bytes(), []
    for _ in prompts(calibrating, transcript):
        # Python does not act on a signal that lands between the prompt and its read, until that returns.
        time.sleep(0.5)
        calibrating.send_signal(signal.SIGINT)
        time.sleep(0.5)
        calibrating.stdin.close()
    assert calibrating.wait() == 130, "".join(transcript)
    assert file.read_bytes() == before
    assert len(peer.commands()) == commands


@pytest.mark.only("qi")
def test_an_unreachable_robot_gets_one_sentence(peer):
    result = linkbot("calibrate", *arguments(peer, peer.unreachable()[0]))
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 2  # after "Connecting"
    assert "127.0.0.1" in result.stderr
