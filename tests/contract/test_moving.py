"""What every backend does with joints, pictures and commands."""

import numpy as np
import pytest

from linkbot.body.guard import LONGEST_STEP
from linkbot.values.episode import Motion
from linkbot.values.sensing import JointTarget


def test_reports_every_joint_as_it_truly_is(rig):
    assert rig.states[-1].names == rig.robot.joint_names
    rig.wait(lambda: rig.near(rig.states[-1].angles), "readings that match the robot")


def test_sends_pictures(rig):
    pictures = rig.pictures()
    rig.wait(lambda: len(pictures) > 1, "two pictures")
    assert pictures[-1].rgb.shape[2] == 3
    assert pictures[-1].stamp > pictures[0].stamp


def test_follows_a_motion(rig):
    assert rig.move(rig.raised), rig.arm[-1]
    rig.wait(lambda: rig.near(rig.raised), "the arm to settle")


def test_stop_holds_and_resume_restarts_nothing(rig):
    rig.move(rig.raised, until=lambda: rig.has_left_rest() and rig.client.call("stop"), speed=0.2)
    rig.wait(lambda: rig.state == "latched", "the latch")
    rig.pause(0.3)
    held = rig.pose
    assert not rig.near(rig.raised)
    rig.resume()
    rig.pause(0.5)
    assert rig.near(held)


def test_holds_when_the_core_falls_silent(rig):
    rig.move(rig.raised, until=rig.has_left_rest, speed=0.15)
    rig.wait(lambda: rig.state == "latched", "the hold")
    rig.pause(0.3)
    assert rig.stays_still()
    assert not rig.near(rig.raised)


def test_a_target_sixty_degrees_away_moves_nothing(rig):
    far = rig.robot.rest_pose + np.radians(60) * np.sign(rig.raised - rig.robot.rest_pose)
    motion = Motion(rig.robot.joint_names, np.zeros(1), far[None])
    rig.client.send("joint_target", JointTarget(rig.now, 1, "test/jump", motion, True))
    rig.wait(lambda: rig.state == "latched", "the refusal")
    rig.pause(0.3)
    assert rig.near(rig.robot.rest_pose)


@pytest.mark.needs("commands")
def test_the_robot_is_sent_small_steps_within_its_limits(rig, peer):
    first = len(peer.commands())
    assert rig.move(rig.raised, speed=1.0), rig.arm[-1]
    commands = np.array(peer.commands()[first:])
    low, high = np.array([joint.range for joint in rig.robot.joints]).T
    # A backend may merge the commands of a few ticks, where its robot wants them further apart.
    assert np.abs(np.diff(commands, axis=0)).max() <= 4 * rig.robot.limits.speed * LONGEST_STEP
    assert ((commands >= low - 1e-6) & (commands <= high + 1e-6)).all()


@pytest.mark.needs("ignore")
def test_a_robot_that_ignores_commands_is_a_fault(rig, peer):
    peer.ignore()
    assert not rig.move(rig.raised)
    assert any(cause in rig.arm[-1]["reason"] for cause in ("does not follow", "limp"))


@pytest.mark.needs("cut")
def test_a_lost_link_holds_and_nothing_moves_until_resume(rig, peer):
    cuts = []

    def cut_under_way():
        if rig.has_left_rest() and not cuts:
            cuts.append(peer.cut())

    assert not rig.move(rig.raised, until=cut_under_way, speed=0.15)
    peer.restore()
    restored = rig.now
    rig.wait(lambda: rig.states[-1].stamp > restored + 0.5, "readings again")
    assert rig.stays_still()
    assert rig.state == "latched"
    assert not rig.near(rig.raised)
    rig.resume()
    assert rig.move(rig.raised), rig.arm[-1]
