"""`linkbot replay`, in lockstep."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soxr
from bagging import START, header, linkbot, message, session, text, write_bag
from hypothesis import given
from hypothesis import strategies as st

from linkbot.api import motion
from linkbot.evaluation.replay.alignment import align
from linkbot.evaluation.replay.job import open_recording, replay_options
from linkbot.evaluation.replay.request import Job
from linkbot.evaluation.simulation import Simulation
from linkbot.nodes.taping import taping
from linkbot.speech.audio import RATE
from linkbot.speech.voice import synthesise
from linkbot.stack.options import BackendKind, Options
from linkbot.stack.setup import Setup
from linkbot.storage.bags.types import pack
from linkbot.storage.bags.writer import BagWriter
from linkbot.storage.calibration import Calibration, save_calibration
from linkbot.values.event import Event
from linkbot.values.paths import MODELS, data_folder

BELLS = MODELS / "bells.safetensors"


def replay(bag, *arguments):
    result = linkbot("replay", bag, "--json", *arguments)
    verdict = json.loads(result.stdout)
    assert result.exit_code == bool(verdict["regressions"])
    return verdict


def column(verdict, name):
    return [result[name] for result in verdict["results"]]


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    """Commands, a refusal, a question, a queue, a stop by button, and a table that is laid anew."""
    folder = tmp_path_factory.mktemp("recording")
    with Simulation(scene="blue,red", profiles=str(folder)) as robot, taping(robot, folder / "bag"):
        robot.say("hit red fast")
        robot.say("<b>dance</b>")
        robot.say("point blue")
        robot.say("fast", wait=False)
        robot.lockstep.run(1)
        robot.say("hit blue fast", wait=False)
        robot.lockstep.run(7.5)
        robot.lockstep.send("latch", Event(robot.lockstep.now, "stop"))
        robot.say("hit red fast")
        robot.say("resume")
        robot.say("point red fast")
        robot.lockstep.send("arrange", "green,yellow")
        robot.lockstep.run(100)
        robot.say("hit green fast")
    return folder / "bag"


@pytest.fixture(scope="module")
def mirrored(tmp_path_factory):
    """The shipped network with its eyes crossed, so that it goes for the other bell."""
    model, file = motion.load(BELLS), tmp_path_factory.mktemp("model") / "mirrored.safetensors"
    swapped = [
        name.replace("left", "?").replace("right", "left").replace("?", "right")
        for name in model.scene_features
    ]
    motion.save(file, replace(model, scene_features=tuple(swapped)))
    return file


def test_a_replay_decides_as_the_recording_did_and_the_same_every_time(bag, tmp_path):
    first, second = replay(bag), replay(bag, "--report", tmp_path / "report.html")
    assert (
        " ".join(column(first, "response")) == "done refused replied done stopped refused replied done done"
    )
    assert column(first, "touched")[-1] == ["green"]
    assert first["regressions"] == 0
    assert first["results"] == second["results"]
    assert (first["timing"]["understanding"]["count"], first["timing"]["planning"]["count"]) == (9, 5)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;dance" in page
    assert "<img" in page


def test_a_worse_model_is_a_regression_unless_the_other_is_no_better(bag, mirrored):
    worse = replay(bag, "--model", mirrored, "--against", BELLS)
    assert worse["results"][0]["faults"] == {"done": 'touched "blue" instead of "red"'}
    assert "another motion" in worse["results"][3]["faults"]["done"]
    assert worse["against"]["done"] == {"right": 9, "of": 9}
    assert worse["regressions"] == 4
    assert replay(bag, "--model", mirrored, "--against", mirrored)["regressions"] == 0


@pytest.mark.parametrize(
    ("lines", "wrong"),
    [
        ("Instruction;Meaning;Response;Touched\n\n1;Hit red fast;Done;red\n9;;;yellow", [9]),
        ("words,response\nhit red fast,done\npoint blue,done\nhit red fast,refused", [3]),
    ],
)
def test_a_file_of_expected_results_replaces_the_recording(bag, tmp_path, lines, wrong):
    (tmp_path / "expected.csv").write_text(lines)
    verdict = replay(bag, "--expect", tmp_path / "expected.csv")
    assert [result["instruction"] for result in verdict["results"] if not result["right"]] == wrong


def test_an_export_serves_as_expected_results(bag, tmp_path):
    linkbot("export", bag, "--out", tmp_path / "expected.csv")
    assert replay(bag, "--expect", tmp_path / "expected.csv")["done"] == {"right": 9, "of": 9}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("instruction,response\n10,done", "row 2: '10' is no instruction"),
        ("instruction,response\n1,fine", "row 2: 'fine' is no response"),
        ("instruction,response\n1,done\n1,refused", "row 3: instruction 1 has another row"),
        ("words,response\nsing,refused", "row 2: 'sing' does not come next"),
        ('instruction,meaning\n1,"hit,,red"', "row 2: the meaning"),
        ("meaning,response\nhit red fast,done", "`instruction` is missing"),
        ("instruction,result\n1,done", "expects nothing"),
    ],
)
def test_a_faulty_file_of_expected_results_is_refused_by_row(bag, tmp_path, lines, cause):
    (tmp_path / "expected.csv").write_text(lines)
    result = linkbot("replay", bag, "--expect", tmp_path / "expected.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_it_starts_from_the_recorded_lessons_and_never_writes_to_a_profile(simulate, tmp_path, monkeypatch):
    def teach(robot, word):
        for sentence in (f"{word} red fast", "no i meant hit red fast", "yes", f"{word} green fast"):
            robot.say(sentence)

    teach(simulate(), "bonk")
    robot = simulate()
    with taping(robot, tmp_path / "bag"):
        robot.say("bonk red fast")
        teach(robot, "whack")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    verdict = replay(tmp_path / "bag")
    assert column(verdict, "response")[:2] == ["done", "refused"]
    assert column(verdict, "touched")[-1] == ["green"]
    assert verdict["regressions"] == 0
    assert not replay(tmp_path / "bag", "--profile", "default")["results"][0]["right"]
    assert not data_folder().exists()


def test_a_real_robots_bag_is_replayed_on_the_simulator_whatever_it_says(tmp_path):
    settings = {"backend": "qi", "record": "x", "collect": "y", "discovery": "subnet", "console": True}
    manifest = {"version": "0", "real": True, "models": {}, "settings": settings}
    files = {"linkbot.yaml": json.dumps(manifest).encode(), "profile/../../escaped": b""}
    writer = BagWriter(tmp_path / "bag", files)
    writer.add("/heard", "std_msgs/String", 1, pack(text("hit red fast")))
    writer.close()
    recording = open_recording(Job(str(tmp_path / "bag")))
    options = replay_options(recording)
    assert (options.backend, options.discovery) == ("mujoco", "local")
    assert not (options.record or options.collect or options.console)
    assert options.namespace != replay_options(recording).namespace
    assert not (Path(options.profiles).parent / "escaped").exists()


def test_a_robot_that_starts_latched_and_moves_cautiously_is_followed(simulate, tmp_path, monkeypatch):
    with monkeypatch.context() as real:
        real.setattr(Setup, "kind", BackendKind(("nao",), real=True))
        setup = Setup(Options())
        save_calibration(setup.calibration_file, Calibration(setup.layout, {}))
        robot = simulate()
        with taping(robot, tmp_path / "bag"):
            robot.say("hit red fast")
            robot.say("resume")
            robot.lockstep.run(10)
            robot.say("hit red fast")
    verdict = replay(tmp_path / "bag")
    assert (verdict["regressions"], column(verdict, "response")) == (0, ["refused", "replied", "done"])
    linkbot("export", tmp_path / "bag", "--out", tmp_path / "study.csv")
    assert (tmp_path / "study.csv").read_text().count(",unknown") == 3


def test_a_robots_own_bag_is_scored_by_its_motions(tmp_path):
    entries = session(["hit left fast", "point right fast", "hit right fast"], "/asr")
    entries = [
        (at, topic, text("hit left fast") if one == text("hit right fast") else one)
        for at, topic, one in entries
    ]
    verdict = replay(write_bag(tmp_path / "bag", entries, "SQLITE3"), "--topic", "heard=/asr")
    assert column(verdict, "right") == [True, True, False]


def test_icub_is_replayed_from_its_images(simulate, tmp_path):
    robot = simulate(robot="icub", scene="guitar,violin")
    with taping(robot, tmp_path / "bag", images=True):
        robot.say("grasp the guitar")
        robot.say("put the guitar on the left")
    verdict = replay(tmp_path / "bag")
    assert (verdict["regressions"], column(verdict, "response")) == (0, ["done", "done"])
    assert verdict["timing"]["seeing"]["count"] > 20


def test_naos_own_microphones_are_heard(tmp_path):
    speech = soxr.resample(np.pad(synthesise("please hit the red bell fast"), RATE // 2), RATE, 48000)
    channels = np.column_stack([0 * speech, 0 * speech, speech, speech]).ravel()
    order, size = np.array([3, 5, 0, 2], np.uint8), 4 * 8192
    entries = [
        (
            at / 192000,
            "/audio",
            message("naoqi_bridge_msgs/AudioBuffer", header(START), 48000, order, channels[at : at + size]),
        )
        for at in range(0, len(channels), size)
    ]
    (tmp_path / "expected.csv").write_text("words,touched\nplease hit the red bell fast,red\n")
    verdict = replay(write_bag(tmp_path / "bag", entries), "--expect", tmp_path / "expected.csv")
    assert (verdict["heard"], verdict["done"]) == ({"right": 1, "of": 1},) * 2


@given(st.lists(st.sampled_from("abc"), max_size=12), st.integers(0, 11), st.sampled_from(["", "x", "xa"]))
def test_one_sentence_lost_or_changed_leaves_the_others_paired(said, at, instead):
    heard = [*said[:at], *instead, *said[at + 1 :]]
    pairs = align(said, heard)
    assert [first for first, _ in pairs if first is not None] == list(range(len(said)))
    assert [second for _, second in pairs if second is not None] == list(range(len(heard)))
    assert sum(None in pair or said[pair[0]] != heard[pair[1]] for pair in pairs) <= max(1, len(instead))
