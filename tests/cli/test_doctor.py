"""`linkbot doctor` without a robot. tests/contract/ runs it on each backend."""

import os
import socket
import subprocess
import sys

from linkbot.stack.options import Options
from linkbot.stack.setup import Setup


def doctor(*arguments, **environment):
    result = subprocess.run(
        [sys.executable, "-m", "linkbot", "doctor", *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "Traceback" not in result.stderr
    lines = result.stdout.splitlines()
    return result.returncode, {line[9:23].strip(): (line[:9].strip(), line[23:]) for line in lines}


def test_a_working_set_up_has_no_fault():
    status, found = doctor("--robot", "icub", "--speech", "off")
    assert status == 0
    assert {found[subject][0] for subject in ("ROS", "OpenGL", "models", "profile", "robot")} == {"ok"}


def test_names_each_fault_with_its_fix_and_downloads_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        closed = f"127.0.0.1:{server.getsockname()[1]}"
    status, found = doctor(
        *("--backend", "qi", "--address", closed, "--model", "missing", "--microphone", "no such device"),
        XDG_CACHE_HOME=str(tmp_path),
        HF_HOME=str(tmp_path),
        HF_HUB_CACHE=str(tmp_path),
        MUJOCO_GL="disable",
    )
    assert status == 1
    faults = {subject for subject, (level, _) in found.items() if level == "fault"}
    assert faults == {"calibration", "robot", "models", "microphone"}
    assert "linkbot calibrate" in found["calibration"][1]
    assert "linkbot fetch" in found["speech model"][1]
    assert "unset MUJOCO_GL" in found["OpenGL"][1]


def test_a_missing_ros_and_a_damaged_calibration_are_told_once(tmp_path):
    (tmp_path / "rclpy.py").write_text("raise ImportError('hidden')")
    file = Setup(Options()).calibration_file
    file.parent.mkdir(parents=True)
    file.write_text("layout: [")
    status, found = doctor("--speech", "off", PYTHONPATH=str(tmp_path))
    assert status == 1
    assert "linkbot[ros]" in found["ROS"][1]
    assert [subject for subject, (_, text) in found.items() if str(file) in text] == ["calibration"]
