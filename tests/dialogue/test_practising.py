from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from linkbot.cli import main
from linkbot.stack import parts
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.values.errors import RefusalError
from linkbot.values.scene import Scene

MOVED = "red@0.155:0.03,green"


def said(events):
    return " ".join(event["text"] for event in events if event.kind == "said")


def touched(events):
    return [event["object"] for event in events if event.kind == "touched"]


def moved(events):
    return any(event.kind == "moving" for event in events)


def motion(sentence, scene="", **options):
    setup = Setup(make_options({"scene": scene, **options}))
    return parts.planner(setup).learned.motion(tuple(sentence.split()), setup.objects).poses


def practice(*arguments, answers=""):
    return CliRunner().invoke(main, ["practice", *arguments], input=answers)


def test_a_moved_bell_is_hit_after_practice_until_that_is_forgotten(simulate):
    robot = simulate(scene=MOVED)
    assert 'say "practise that"' in said(robot.say("hit red fast"))
    robot.say("practise that")
    told = len(robot.events)
    robot.lockstep.run(60, until=lambda: len(robot.events) > told)
    assert "After 200 trials" in said(robot.events)
    assert not moved(robot.events)
    assert touched(robot.say("hit left fast")) == ["red"]

    # From the profile alone: other motions and other spots are as they were.
    assert motion("hit red slowly", MOVED).any()
    for sentence, scene in [("hit red fast", ""), ("point red fast", ""), ("hit green fast", MOVED)]:
        assert np.array_equal(motion(sentence, scene), motion(sentence, scene, profile="other"))
    for sentence, scene in [("point red fast", MOVED), ("hit red fast", "red@0.155:0.12,green")]:
        with pytest.raises(RefusalError, match="not where I learned"):
            motion(sentence, scene)
    assert practice().stdout.startswith("hit red fast  # 170 trials at 0.15")

    # A red book on the practised spot is no bell.
    red, green = robot.setup.objects
    robot.lockstep.send("scene", Scene(0, (replace(red, clutter=True), green)))
    assert not moved(robot.say("hit red fast"))

    robot.lockstep.run(0.5)
    assert "Shall I forget my practice" in said(robot.say("forget that"))
    robot.say("yes")
    assert "not where I learned" in said(robot.say("hit red fast"))


def test_good_and_no_steer_the_simulated_robot(simulate):
    robot, taught = simulate(), motion("point red fast")
    events = robot.say("practise point red fast")
    assert moved(events) and "How was that?" in said(events)
    robot.say("good", wait=False)
    robot.lockstep.run(1)
    assert moved(robot.say("no"))  # in mid-motion, which ends that trial and starts the next
    robot.say("stop")
    assert "learned from 2 of your answers" in said(robot.events)
    assert np.abs(motion("point red fast") - taught).max() > 0.005
    assert np.array_equal(motion("point green fast"), motion("point green fast", profile="other"))


def test_a_real_robot_makes_no_trial():
    sent = []
    setup = Setup(make_options({"backend": "qi"}), lambda topic, value: sent.append((topic, value)))
    supervisor = parts.supervisor(setup)  # no backend is built, and nothing is connected
    supervisor._talk.grounding.table_known = True
    for sentence in ("practise point red fast", "practise hit red fast with me", "practise hit red fast"):
        supervisor.on_scene(Scene(0, setup.objects), 0)
        supervisor.on_heard(sentence, 0)
    for _ in range(5):
        supervisor.tick(0)
    *refusals, _, outcome = [value for topic, value in sent if topic == "say"]
    assert len(refusals) == 2 and all("only in the simulator" in text for text in refusals)
    assert "changed nothing" in outcome
    assert "instruction" not in dict(sent)


def test_nothing_is_kept_when_frozen_or_cancelled(simulate):
    assert "frozen" in said(simulate(frozen=True).say("practise hit red fast"))
    robot = simulate(scene=MOVED)
    robot.say("practise hit red fast")
    robot.lockstep.run(0.5)
    assert "changed nothing" in said(robot.say("cancel"))
    assert practice().stdout == ""


def test_the_command_learns_from_answers_lists_and_forgets():
    assert "changed nothing" in practice("point red fast", "--ask", answers="no\n").stdout
    assert "from 2 of" in practice("point red fast", "--ask", answers="Good!\nwhat\nno\n").stdout
    assert practice().stdout == "point red fast  # 2 trials\n"
    assert practice("point red fast", "--forget").exit_code == 0
    assert practice().stdout == ""


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["point red fast"], "add --ask"),
        (["hit red"], "whole command"),
        (["hit red fast", "--scene", "red@0.3:0.1"], "not where I learned"),
        (["hit red fast", "--forget"], "never practised"),
    ],
)
def test_the_command_says_what_it_cannot_practise(arguments, reason):
    result = practice(*arguments)
    assert result.exit_code == 1 and reason in result.stderr
