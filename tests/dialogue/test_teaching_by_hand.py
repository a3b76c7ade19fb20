import time

import numpy as np
import pytest
from reading import kinds, refused, said, touched

from linkbot.evaluation.guiding import guide_through, wave


def show(robot, name, repeats=3, hurry=1):
    robot.say("let me show you")
    robot.say(name)
    assert "limp" in said(robot.say("yes"))
    robot.lockstep.run(4)
    for seed in range(repeats):
        for joints in list(guide_through(wave(robot.setup.robot, seed)))[::hurry]:
            robot.lockstep.send("guide", joints)
            robot.lockstep.run(0.05)
        assert robot.lockstep.run(3, until=lambda: robot.turn == "confirming")
        robot.say("yes", wait=False)


def wait_for_training(robot):
    while "I can now" not in said(robot.events):
        assert "refused" not in kinds(robot.events)
        time.sleep(0.1)
        robot.lockstep.run(0.25)
    robot.lockstep.run(10, until=lambda: robot.turn == "ready")


def highest_hand(robot, sentence):
    poses = []
    robot.lockstep.tap("joint_states", lambda joints: poses.append(joints.angles))
    assert "done" in kinds(robot.say(sentence))
    return np.min(poses, axis=0)[robot.setup.robot.columns(["RShoulderPitch"])[0]]


def test_a_shown_motion_is_listed_replayed_learned_and_forgotten(simulate):
    robot = simulate()
    show(robot, "wave")
    assert robot.lockstep.run(15, until=lambda: "rest pose" in said(robot.events) and robot.turn == "ready")
    assert touched(robot.say("hit red fast")) == ["red"]  # while it trains
    assert '"wave"' in said(robot.say("what have you learned"))
    assert highest_hand(robot, "replay the lesson wave") == pytest.approx(-0.7, abs=0.2)
    wait_for_training(robot)
    assert highest_hand(robot, "please wave") == pytest.approx(-0.7, abs=0.2)
    assert highest_hand(simulate(core="esn"), "wave") == pytest.approx(-0.7, abs=0.2)
    assert refused(simulate(profile="other").say("wave"))
    robot.say("forget the lesson wave")
    robot.say("yes")
    assert refused(robot.say("wave"))
    assert refused(simulate().say("wave"))


def test_a_demonstration_outlives_a_crash_and_is_trained_at_the_next_start(simulate):
    show(simulate(), "wave", repeats=2)
    robot = simulate()
    wait_for_training(robot)
    assert "done" in kinds(robot.say("wave"))


def test_a_hurried_demonstration_is_slowed_to_what_the_guard_allows(simulate):
    robot = simulate()
    show(robot, "wave", hurry=2)
    assert "too quick" in said(robot.events)
    wait_for_training(robot)
    assert highest_hand(robot, "wave") == pytest.approx(-0.7, abs=0.2)


def test_limp_arms_take_no_command_and_stiffen_after_a_warning(simulate):
    robot = simulate()
    robot.say("let me show you how to bow")
    robot.lockstep.run(4)
    assert refused(robot.say("hit red fast"))
    robot.say("that is all")
    assert "stiff" in said(robot.events)
    assert touched(robot.say("hit red fast")) == ["red"]


@pytest.mark.parametrize(
    ("options", "sentence"), [({"frozen": True}, "let me show you"), ({}, "let me show you hit red fast")]
)
def test_refusals(simulate, options, sentence):
    assert refused(simulate(**options).say(sentence))
