"""The stick in the whole stack, in physics."""

from pathlib import Path

import numpy as np
import pytest
from reading import kinds, refused, said

from linkbot.body.kinematics import Kinematics
from linkbot.dialogue.abilities import gesture_lesson
from linkbot.evaluation.stick_user import BUTTON, Gamepad, push
from linkbot.motion.cutting import returns_home
from linkbot.storage.demonstrations import read_demonstrations
from linkbot.storage.shown_motions import ShownMotions
from linkbot.values.sensing import Wrench
from linkbot.values.stick import StickReading

FORWARD, LEFT, UP = 1, 0, 3
STORED = (
    Path(__file__).parents[1] / "stored" / "stick-1.safetensors"
)  # axis 1 raises the right hand, 3 the left


class User:
    def __init__(self, robot):
        self.robot, self.pad, self.poses = robot, Gamepad(robot.lockstep.send), []
        self.body, self.run = robot.setup.robot, robot.lockstep.run
        self._kinematics = Kinematics(self.body, robot.setup.layout.table)
        robot.camera.period = robot.camera.period * 4
        robot.lockstep.add(self.pad)
        robot.lockstep.tap("joint_states", lambda joints: self.poses.append(joints.angles))
        self.run(0.1)

    def hand(self, side="right"):
        return self._kinematics.hand(self.poses[-1], side)[0]

    def press(self):
        self.pad.axes[:] = 0
        for self.pad.held in (False, True):
            self.run(0.1)

    def push(self, axis, amount=1, seconds=0.5, side="right"):
        """How far the hand goes meanwhile."""
        before, self.pad.axes[axis] = self.hand(side), amount
        self.run(seconds)
        return self.hand(side) - before

    def moves_nothing(self):
        self.run(0.3)
        return np.abs(self.push(UP, seconds=0.3)).max() < 5e-4


@pytest.fixture
def start(simulate):
    return lambda **options: User(simulate(**{"stick": "pad"} | options))


@pytest.fixture
def no_training(monkeypatch):
    asked = []
    monkeypatch.setattr(ShownMotions, "train", lambda self: asked.append(len(self.episodes)))
    return asked


def test_only_a_held_button_jogs_and_every_doubt_asks_for_a_new_press(start):
    user = start()
    assert user.moves_nothing()
    user.pad.held = True  # with the stick still pushed
    assert user.moves_nothing()
    assert "centre" in said(user.robot.events)

    def interrupted(begin, end):
        user.press()
        assert user.push(UP, seconds=0.3) == pytest.approx([0, 0, 0.02], abs=0.007)
        begin()
        user.run(0.25)
        end()
        return user.moves_nothing()

    pad, say = user.pad, user.robot.say
    assert interrupted(lambda: setattr(pad, "held", False), list)
    assert interrupted(lambda: setattr(pad, "plugged", False), lambda: setattr(pad, "plugged", True))
    assert interrupted(lambda: pad.queue.append(np.full(6, np.nan)), list)
    old = StickReading(-5, np.zeros(6), (1,) * (BUTTON + 1))
    assert interrupted(lambda: user.robot.lockstep.send("joy", old), list)
    assert "stopped" not in kinds(user.robot.events)
    assert interrupted(lambda: say("stop"), lambda: say("resume"))


@pytest.mark.parametrize("robot", ["nao", "icub"])
def test_the_hand_stops_short_of_the_table_and_of_its_limits(start, robot):
    user = start(robot=robot)
    for axis, amount, seconds in [(LEFT, -1, 1), (UP, -1, 2.5), (FORWARD, -1, 1.5)]:
        user.press()
        user.push(axis, amount, seconds)
        if axis == UP:
            assert np.abs(user.push(axis, amount, 0.2)).max() < 1e-3
            assert user.hand()[2] - user.robot.setup.layout.table.height < 0.07
    user.press()
    assert user.push(UP)[2] > 0.01
    assert "stopped" not in kinds(user.robot.events)


def test_the_arms_have_one_owner(start):
    user = start()
    user.robot.say("jog your left hand")
    user.press()
    assert user.push(UP, side="left")[2] > 0.03
    assert refused(user.robot.say("hit red fast"))
    user.pad.held = False
    user.run(0.2)
    user.robot.say("hit red fast", wait=False)
    user.press()
    user.robot.wait()
    assert "done" in kinds(user.robot.events)
    assert np.abs(user.push(UP, side="left")).max() < 0.005


def test_a_force_stick_is_tared_and_needs_its_pedal(start):
    user, force = start(stick="force"), np.array([0, 0, -6.0])  # the handle's own weight
    lockstep = user.robot.lockstep
    lockstep.tap("joy", lambda joy: lockstep.send("wrench", Wrench(joy.stamp, force.copy(), np.zeros(3))))
    user.press()
    assert user.moves_nothing()
    user.pad.held = False
    user.run(2.2)
    user.press()
    force += [0, 0, 10]
    assert user.push(FORWARD) == pytest.approx([0, 0, 0.04], abs=0.008)
    user.pad.held = False
    assert user.moves_nothing()


def test_a_real_robot_is_not_steered_before_its_table_is_measured():
    from linkbot.stack.options import make_options
    from linkbot.stack.setup import Setup
    from linkbot.stack.stick import build
    from linkbot.values.event import Event
    from linkbot.values.sensing import Joints

    sent = []
    setup = Setup(make_options({"stick": "pad", "backend": "qi"}), lambda *message: sent.append(message))
    stick = build(setup)
    stick.on_arm(Event(0, "free"), 0)
    stick.on_joint_states(Joints(0, setup.robot.joint_names, setup.robot.rest_pose), 0)
    for held in (0, 0, 1):
        stick.on_joy(StickReading(0, np.zeros(6), (held,) * (BUTTON + 1)), 0)
    stick.tick(0)
    assert "joint_target" not in dict(sent)
    assert "calibrate" in dict(sent)["outcome"]["text"]


def test_arms_that_cannot_go_limp_are_shown_a_motion(start, no_training):
    user = start()
    robot = user.robot
    robot.bridge.backend.can_relax = False
    user.run(0.3)
    assert "steer me" in said(robot.say("let me show you how to salute"))
    user.press()
    risen = user.push(UP, seconds=0.8)[2]
    user.push(UP, 0, seconds=2)
    user.pad.held = False
    assert user.run(2, until=lambda: robot.turn == "confirming")
    robot.say("yes")
    assert user.poses[-1] == pytest.approx(user.body.rest_pose, abs=0.03)
    robot.say("that is all")
    (shown,) = read_demonstrations(robot.setup.profile.demonstrations("nao"))
    assert returns_home(shown.motion)
    assert no_training == [1]
    heights, rest = [], user.hand()[2]
    robot.lockstep.tap("joint_states", lambda _: heights.append(user.hand()[2]))
    assert "done" in kinds(robot.say("replay the lesson salute"))
    assert max(heights) - rest == pytest.approx(risen, abs=0.02)


def test_a_lesson_keeps_the_takes_in_which_the_stick_moved(start, no_training, monkeypatch):
    monkeypatch.setattr(gesture_lesson, "REPETITIONS", 1)
    user, random = start(), np.random.default_rng(0)
    robot, strokes = user.robot, [push(3)(3, random), push(1)(3, random), []]
    robot.lockstep.tap(
        "instruction", lambda order: order.kind == "replay" and user.pad.queue.extend(strokes.pop())
    )
    robot.say("learn my gestures")
    robot.say("yes")
    user.pad.held = True
    assert user.run(30, until=lambda: no_training)
    assert "did not feel" in said(robot.events)
    takes = read_demonstrations(robot.setup.profile.demonstrations("nao-pad"))
    assert [take.words for take in takes] == [("raise", "right"), ("raise", "left")]
    assert [np.ptp(take.motion.poses[:, :6], axis=0).argmax() for take in takes] == [1, 3]
    assert user.moves_nothing()


def test_a_gesture_is_learned_for_a_whole_command_until_the_user_stops_it(start, no_training):
    user = start()
    robot = user.robot
    assert refused(robot.say("learn my gesture for hit"))
    robot.say("learn my gesture for hit red fast")
    robot.say("yes")
    robot.lockstep.tap("meaning", lambda _: user.pad.queue.extend(push(1)(2, np.random.default_rng(0))))
    assert user.run(30, until=lambda: kinds(robot.events).count("meaning") == 2)
    robot.say("stop")
    robot.say("resume")
    moves = kinds(robot.events).count("moving")
    user.run(3)
    assert kinds(robot.events).count("moving") == moves
    assert no_training == [1]
    user.pad.plugged = False
    user.run(0.3)
    assert "cannot feel the stick" in said(robot.say("learn my gestures"))
    assert refused(start(frozen=True).robot.say("learn my gestures"))


def test_overlapping_gestures_raise_both_hands_until_they_are_forgotten(start):
    from linkbot.storage.profile import Profile

    file = Profile("default").motion_model("nao-pad")
    file.parent.mkdir(parents=True)
    file.write_bytes(STORED.read_bytes())
    user = start()
    rest = user.hand()[2]
    user.press()
    user.push(1, 0.5)
    user.push(3, 0.5, 1.2)
    assert [user.hand(side)[2] - rest for side in ("left", "right")] == pytest.approx([0.15] * 2, abs=0.03)
    user.pad.held = False
    user.run(0.3)
    user.pad.axes[:] = 0
    assert user.moves_nothing()
    user.press()
    assert -0.04 < user.push(1, 0)[2] < -0.01  # slowly back to rest
    user.robot.say("forget my gestures")
    user.robot.say("yes")
    assert not file.exists()
    assert refused(user.robot.say("follow my gestures"))
    assert "stopped" not in kinds(user.robot.events)
