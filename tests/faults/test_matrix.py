"""Each fault in mid-motion, in lockstep. benchmarks/faults.py does the same with real processes."""

import contextlib
import dataclasses
import resource

import numpy as np
import pytest
from reading import field, kinds, refused, said, touched

from linkbot.backends.follower import STALE
from linkbot.body.guard import LONGEST_STEP
from linkbot.evaluation.guiding import guide_through, wave
from linkbot.values.event import Event

SENSORS = ("joint_states", "world", "image", "scene")


def assert_recovers(stack, outcome, told=""):
    """The arm has held or finished, the user knows why, the lesson is there, and one word resumes work."""
    stack.run(1)
    stack.settle()
    if outcome == "holds":
        assert (stack.turn, touched(stack.events)) == ("holding", [])
        assert told in said(stack.events)
        sent = len(stack.commands)
        assert refused(stack.say("hit red fast"))
        stack.say("resume")
        stack.run(2)
        assert len(stack.commands) == sent
    else:
        assert (stack.turn, touched(stack.events)) == ("ready", ["green"])
        assert told in " ".join([said(stack.events), *stack.health])
    assert touched(stack.say("smack red fast")) == ["red"]
    poses = np.array([pose for _, pose in stack.commands])
    assert (np.abs(np.diff(poses, axis=0)) <= stack.guard.speed * LONGEST_STEP + 1e-9).all()


@pytest.mark.parametrize(
    ("name", "fault", "outcome", "told"),
    [
        ("bridge", "kill", "holds", "had to start again"),
        ("bridge", "freeze", "holds", "held up"),
        ("language_core", "kill", "holds", "no longer arrive"),
        ("language_core", "freeze", "holds", "no longer arrive"),
        ("supervisor", "kill", "finishes", "had to start again"),
        ("supervisor", "freeze", "finishes", ""),  # the terminal tells of a silent node
        ("vision", "kill", "finishes", "No scene arrives"),
        ("vision", "freeze", "finishes", "No scene arrives"),
        ("sim_camera", "kill", "finishes", "No camera image"),
        ("sim_camera", "freeze", "finishes", "No camera image"),
    ],
)
def test_a_node_is_killed_or_frozen_and_comes_back(moving, name, fault, outcome, told):
    node, struck = moving.nodes[name], moving.lockstep.now
    getattr(node, fault)()
    moving.run(3)
    if outcome == "holds":
        assert moving.commands[-1][0] <= struck + STALE + 0.02
    node.restart() if fault == "kill" else node.thaw()
    assert_recovers(moving, outcome, told)


def test_a_bridge_that_stays_away_is_named(moving):
    moving.nodes["bridge"].kill()
    moving.run(7)
    assert said(moving.events) == "I lost touch with my arms."


def test_a_stop_outlives_the_bridge(moving):
    moving.say("stop")
    moving.nodes["bridge"].kill()
    moving.nodes["bridge"].restart()
    assert_recovers(moving, "holds", "had to start again")


def test_a_sentence_that_waited_for_a_frozen_supervisor_moves_nothing(start):
    stack = start()
    node = stack.nodes["supervisor"]
    node.freeze()
    stack.send("utterance", Event(node.post.now(), "typed", fields={"text": "hit red fast"}))
    stack.run(6)
    node.thaw()
    stack.run(1)
    assert refused(stack.events)
    assert "too late" in said(stack.events)


def test_a_laptop_that_slept_does_not_go_on_with_the_motion(moving):
    for node in moving.nodes.values():
        node.freeze()
    moving.run(60)
    for node in moving.nodes.values():
        node.thaw()
    assert_recovers(moving, "holds", "asleep")


@pytest.mark.parametrize("jump", [3600, -1, -3600])
def test_the_clock_jumps(moving, jump):
    for node in moving.nodes.values():
        node.wall_error = jump
    assert_recovers(moving, "finishes", f"clock was set {abs(jump)} s {'ahead' if jump > 0 else 'back'}")


@pytest.mark.parametrize("jump", [3600, -3600])
def test_the_clock_jumps_on_one_computer_and_is_put_right(moving, jump):
    moving.nodes["bridge"].wall_error = jump
    moving.run(2)
    moving.nodes["bridge"].wall_error = 0
    assert_recovers(moving, "holds", "clocks agree")


@pytest.mark.parametrize("fault", ["drop", "delay", "reorder"])
def test_a_poor_network_does_not_disturb_the_motion(moving, fault):
    random = np.random.default_rng(0)
    delays = {
        "drop": lambda: None if random.random() < 0.3 else 0,
        "delay": lambda: 0.25,
        "reorder": lambda: random.uniform(0, 0.3),
    }
    moving.network.delays |= dict.fromkeys(SENSORS, delays[fault])
    assert_recovers(moving, "finishes")


@pytest.mark.parametrize("delay", [None, 3])
@pytest.mark.parametrize(("topic", "told"), [("joint_states", "cannot feel"), ("image", "cannot see")])
def test_a_sensor_that_is_lost_or_late_refuses_the_next_motion(moving, topic, told, delay):
    moving.network.delays[topic] = lambda: delay
    moving.run(4)
    moving.settle()
    answer = moving.say("hit red fast")
    assert refused(answer)
    assert told in said(answer)
    del moving.network.delays[topic]
    moving.run(5)
    assert_recovers(moving, "finishes")


@pytest.mark.parametrize(
    ("delay", "outcome", "told"),
    [(0.05, "finishes", ""), (None, "holds", "its joints"), (1, "holds", "its joints")],
)
def test_the_robots_own_readings_are_late_lost_or_out_of_order(moving, delay, outcome, told):
    true_read, readings, random = moving.robot.read, [], np.random.default_rng(0)

    def read(now):
        readings.append(true_read(now))
        due = readings[0].stamp if delay is None else now - delay * random.uniform(0.5, 1.5)
        late = max(
            (one for one in readings if one.stamp <= due), key=lambda one: one.stamp, default=readings[0]
        )
        return dataclasses.replace(readings[-1], stamp=late.stamp, pose=late.pose)

    moving.robot.read = read
    moving.run(2)
    del moving.robot.read
    assert_recovers(moving, outcome, told)


def test_a_twin_on_another_computer_holds_the_arm(moving):
    for _ in range(5):
        moving.nodes["bridge"].receive("arm", Event(0, "free", fields={"bridge": "other"}), 0)
        moving.say("resume")
    assert moving.turn == "holding"
    assert_recovers(moving, "holds", "Another linkbot")


def show_once(stack, name, seed=0):
    if stack.arm[-1].kind != "limp":
        stack.say(f"let me show you how to {name}")
        stack.run(4)
    for joints in guide_through(wave(stack.guard.robot, seed)):
        stack.robot.guide(joints)
        stack.run(0.05)
    assert stack.run(3, until=lambda: stack.turn == "confirming")


def test_limp_arms_stiffen_when_the_supervisor_dies_and_the_demonstration_is_kept(start):
    stack = start()
    show_once(stack, "wave")
    stack.say("yes")
    stack.nodes["supervisor"].kill()
    stack.nodes["supervisor"].restart()
    stack.run(4)
    stack.settle()
    assert "go stiff" in said(stack.events)
    assert '"wave"' in said(stack.say("what have you learned"))
    assert touched(stack.say("hit red fast")) == ["red"]


def test_two_stacks_with_one_profile_lose_no_lesson(start):
    stacks = {("wave", "smack"): start(), ("greet", "whack"): start()}
    for (motion, verb), stack in stacks.items():
        stack.say(f"{verb} red fast")
        stack.say("i meant hit red fast")
        show_once(stack, motion)
        stack.say("yes")
    listed = said(start(frozen=True).say("what have you learned"))
    assert all(word in listed for words in stacks for word in words)


@contextlib.contextmanager
def full_disk():
    """No file of this process may grow."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_refuses_a_new_lesson_aloud_and_keeps_the_old(moving):
    with full_disk():
        moving.settle()
        moving.say("whack green fast")
        assert "could not save" in said(moving.say("i meant hit green fast"))
        assert refused(moving.say("whack green fast"))
        assert_recovers(moving, "finishes", "could not save")
    moving.say("whack green fast")
    assert "I learned" in said(moving.say("i meant hit green fast"))
    moving.nodes["supervisor"].kill()
    moving.nodes["supervisor"].restart()
    moving.run(1)
    assert touched(moving.say("smack red fast") + moving.say("whack green fast")) == ["red", "green"]


def test_a_full_disk_refuses_a_demonstration_aloud_and_keeps_the_earlier_ones(start):
    stack = start()
    show_once(stack, "wave")
    stack.say("yes")
    show_once(stack, "wave", seed=1)
    with full_disk():
        assert "disk" in field(stack.say("yes"), "refused", "reason")[0]
    assert "I have 1 of 3" in field(stack.events, "said", "text")[-1]
    assert "done" in kinds(start(frozen=True).say("replay the lesson wave"))


def test_a_second_action_does_not_start_blind(start):
    stack = start(robot="icub", scene="guitar,violin")
    stack.run(1)
    stack.say("point to the guitar and then touch the violin", until="moving")
    stack.nodes["vision"].kill()
    stack.settle()
    assert (kinds(stack.events).count("moving"), touched(stack.events)) == (1, [])
    assert "cannot see" in said(stack.events)
