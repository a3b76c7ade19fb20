"""The traps of YARP, with the backend in the test's own process and no bridge to guard it."""

import contextlib
import math
import signal
import time

import numpy as np
import pytest
from reading import kinds

from contract.peers.yarp import PARTS, PICTURE
from contract.rig import arguments
from linkbot.backends.backend import Link
from linkbot.backends.sim.camera import Drawing
from linkbot.backends.sim.physics import MujocoBackend
from linkbot.backends.sim.stage import stage_spec
from linkbot.backends.yarp import connect
from linkbot.body.kinematics import Kinematics
from linkbot.nodes.client import Client, running_stack, wait_for
from linkbot.values.errors import LinkbotError

pytestmark = pytest.mark.only("yarp")

# As in the stock Gazebo model: no hands and no eyes. One limit is narrower than the description's.
BARE = {part: dict(list(axes.items())[: 7 if "arm" in part else 3]) for part, axes in PARTS.items()}
BARE["left_arm"]["l_shoulder_roll"] = (15, 160)


@pytest.fixture
def connected(peer):
    with contextlib.ExitStack() as running:

        def start(prefix="/icub", send=lambda topic, value: None):
            link = Link(peer.description, peer.layout, (), peer.server + prefix, send)
            return running.enter_context(contextlib.closing(connect(link)))

        yield start


@pytest.fixture
def bare(peer):
    peer.start_robot("/icubSim", BARE, "cam/left/rgbImage:o")
    yield "/icubSim"
    peer.stop_robot("/icubSim")


def engage(backend):
    """A busy machine can make it give up, and then a user says "resume" again."""

    def engaged():
        if backend.read(0).engaged:
            return True
        backend.engage()
        time.sleep(0.1)
        return False

    wait_for(engaged, "the motors")


def test_takes_over_without_a_jump_caps_each_step_and_hands_back(peer, connected):
    backend, before = connected(), peer.joints()
    time.sleep(0.3)
    assert "POSITION_DIRECT" not in peer.ask("modes", "/icub").values()
    first = len(peer.commands())
    engage(backend)
    assert peer.joints() == pytest.approx(before, abs=1e-6)
    wait_for(lambda: peer.ask("angles", "/icub")["eyes_tilt"] < -29.99, "the eyes")
    elbow = peer.description.columns(["l_elbow"])[0]
    for wanted, reached in ((before[elbow] - math.radians(60),) * 2, (4, math.radians(106))):
        backend.command(np.where(np.arange(len(before)) == elbow, wanted, before))
        wait_for(lambda: abs(peer.joints()[elbow] - reached) < 1e-6, "the elbow")  # noqa: B023
    steps = np.degrees(np.abs(np.diff(np.array(peer.commands()[first:])[:, elbow])))
    assert 0 < steps.max() < 2.6
    backend.command(before)
    wait_for(lambda: np.abs(peer.joints() - before).max() < 1e-6, "the elbow")
    backend.close()
    wait_for(lambda: set(peer.ask("modes", "/icub").values()) == {"POSITION"}, "position mode")
    assert peer.joints() == pytest.approx(before, abs=1e-6)


def test_padded_rows_make_a_true_picture_and_a_second_linkbot_is_refused(connected):
    pictures = []
    connected(send=lambda topic, picture: pictures.append(picture.rgb))
    wait_for(lambda: pictures, "a picture")
    assert (pictures[0] == PICTURE).all(axis=2).mean() > 0.9  # the fake draws a line on it
    with pytest.raises(LinkbotError, match="Another linkbot"):
        connected()


def test_a_bare_robot_then_a_fault_and_a_restart_after_which_nothing_moves(peer, bare, connected, capsys):
    pictures = []
    backend = connected(bare, lambda topic, picture: pictures.append(picture))
    assert "without its left hand, right hand, eye motors" in capsys.readouterr().err
    assert backend.ranges[0][peer.description.columns(["l_shoulder_roll"])] == pytest.approx(math.radians(15))
    engage(backend)
    peer.ask("switch", bare, "r_elbow", "HW_FAULT")
    wait_for(lambda: "r_elbow has a fault" in backend.read(0).halt, "the fault")
    assert not backend.read(0).engaged
    peer.stop_robot(bare)
    wait_for(lambda: "lost the link" in backend.read(0).halt, "the loss")
    peer.start_robot(bare, BARE, "cam/left/rgbImage:o")
    placed = peer.ask("angles", bare)
    pictures.clear()
    wait_for(lambda: pictures and not backend.read(0).halt, "the link")
    backend.command(peer.description.rest_pose)
    time.sleep(0.5)
    assert (peer.ask("angles", bare), backend.read(0).engaged) == (placed, False)
    engage(backend)
    backend.command(peer.description.rest_pose)
    wait_for(lambda: np.allclose(backend.read(0).pose, peer.description.rest_pose), "the rest pose")


def test_a_sentence_makes_it_point_at_what_the_camera_shows(peer):
    robot, layout = peer.description, peer.layout
    objects = layout.arrange("guitar,violin")
    drawing = Drawing(stage_spec(robot, layout, objects), robot.camera.size)
    drawing.pose(MujocoBackend(robot, layout, objects).data.qpos)
    peer.start_robot("/table", picture=drawing.draw())
    drawing.close()
    options = [*arguments(peer, f"{peer.server}/table"), "--speech", "off"]
    try:
        with contextlib.closing(Client()) as client, running_stack(*options) as stack:
            turns, states = client.watch("dialogue"), client.watch("joint_states")
            wait_for(lambda: turns and turns[-1].kind == "holding", "the latch")
            client.send("heard", "resume")
            wait_for(lambda: turns[-1].kind == "ready", "the rest pose", 90)
            assert "done" in kinds(client.say("point to the violin")), "".join(stack.lines)
    finally:
        peer.stop_robot("/table")
    kinematics, violin = Kinematics(robot, layout.table), np.array(objects[1].position)
    hands = (kinematics.hand(state.angles, "right") for state in states)
    misses = [np.linalg.norm(np.cross(violin - hand, ray)) for hand, ray in hands]
    assert np.sort(misses)[10] < layout.thing.radius / 2


def test_a_wrong_prefix_is_named(connected):
    with pytest.raises(LinkbotError, match="Nothing answers at /icub2/torso"):
        connected("/icub2")


def test_a_name_server_that_hangs_is_given_up(peer, connected):
    peer.processes["server"].send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(LinkbotError, match=peer.server):
            connected()
    finally:
        peer.processes["server"].send_signal(signal.SIGCONT)
