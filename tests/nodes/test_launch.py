"""The launch files under the real `ros2 launch`, where ROS 2 is installed."""

import contextlib
import shutil
from pathlib import Path

import pytest
from reading import touched

from linkbot.nodes.client import Client, Stack

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="needs `ros2 launch` from a ROS 2 install")

LAUNCH = Path(__file__).parents[2] / "launch"


@pytest.mark.parametrize(
    ("robot", "scene", "sentence", "thing"),
    [("nao", "blue,red", "hit red fast", "red"), ("icub", "drum,violin", "touch the drum", "drum")],
)
def test_runs_the_job_and_ctrl_c_leaves_no_process(robot, scene, sentence, thing):
    file = LAUNCH / f"{robot}_instruct.launch.py"
    stack = Stack(["ros2", "launch", str(file), f"scene:={scene}", "namespace:=lab/one", "microphone:=off"])
    try:
        stack.wait_until_ready()
        nodes = stack.nodes()
        with contextlib.closing(Client("lab/one")) as client:
            assert touched(client.say(sentence)) == [thing]
    finally:
        status = stack.interrupt()
    assert status == 0
    assert len(nodes) == 8
    assert not any(node.is_running() for node in nodes.values())
    assert "Traceback" not in "".join(stack.lines)
