"""Commands to the simulated NAO, through camera, network, guard and physics."""

import numpy as np
import pytest
from reading import field, kinds, meant, refused, said, touched

from linkbot.dialogue.supervisor import MAX_WAITING
from linkbot.values.event import Event
from linkbot.values.scene import Scene


def test_a_polite_sentence_rings_the_bell(simulate):
    events = simulate(scene="green,red").say("Please hit the red bell slowly.")
    assert kinds(events) == ["heard", "meaning", "moving", "touched", "done"]
    assert touched(events) == ["red"]
    assert events[-1].objects["red"] == pytest.approx([0.165, -0.075, -0.0525], abs=0.006)


def test_what_is_not_understood_or_not_there_never_moves(simulate):
    robot = simulate()
    for sentence, reason in [
        ("don't hit the red bell", "don't"),
        ("hit the yellow bell", "yellow"),
        ("hit the blue bell", "I see no blue bell"),
        ("hit the green bell on the left fast", "no green bell on my left"),
        ("hit red fast " + "please " * 200, "too long"),
    ]:
        events = robot.say(sentence)
        assert refused(events)
        assert reason in said(events)


def test_asks_for_each_missing_part_and_uses_the_answers(simulate):
    robot = simulate(scene="red,red")
    assert said(robot.say("hit the red bell")) in ("Slowly or fast?", "Fast or slowly?")
    assert "left or right" in said(robot.say("quickly please"))
    assert touched(robot.say("the one on the right")) == ["red_right"]


@pytest.mark.parametrize("reply", ["not fast", "slowly fast", "never mind", "green fast"])
def test_a_reply_that_is_no_answer_drops_the_question(simulate, reply):
    robot = simulate()
    robot.say("hit red")
    assert "moving" not in kinds(robot.say(reply) + robot.say("fast"))


def test_a_question_expires(simulate):
    robot = simulate()
    robot.say("hit red")
    robot.lockstep.run(31)
    assert refused(robot.say("fast"))


@pytest.mark.parametrize("scene", ["red", "red,yellow", "red,purple"])
def test_the_other_bell_may_be_missing_or_of_any_colour(simulate, scene):
    assert touched(simulate(scene=scene).say("hit red fast")) == ["red"]


def test_an_empty_place_is_not_hit(simulate):
    assert refused(simulate(scene="red").say("hit right fast"))


def test_a_blind_robot_says_so(simulate):
    robot = simulate()
    robot.camera.tick = lambda now: None
    robot.lockstep.run(3)
    assert "cannot see" in said(robot.say("hit left fast"))


def test_a_bell_off_its_place_is_not_reached_for(simulate):
    robot = simulate()
    robot.lockstep.send("scene", Scene(0, (robot.setup.layout.standing("red", 0.22, 0.0),)))
    assert "not where I learned" in said(robot.say("hit red fast"))


def test_commands_during_a_motion_wait_their_turn(simulate):
    robot = simulate()
    robot.say("hit red fast", wait=False)
    assert refused(robot.say("juggle", wait=False))
    assert "next" in said(robot.say("hit green fast", wait=False))
    robot.lockstep.run(20)
    assert [(event.instruction, event["object"]) for event in robot.events if event.kind == "touched"] == [
        (1, "red"),
        (3, "green"),
    ]
    assert [event.instruction for event in robot.events if event.kind == "done"] == [1, 3]


def test_the_queue_has_a_limit(simulate):
    robot = simulate()
    for _ in range(1 + MAX_WAITING):
        robot.say("hit red fast", wait=False)
    assert refused(robot.say("hit red fast", wait=False))


@pytest.mark.parametrize("seconds", [1.5, 3.3, 5])
def test_stop_latches_drops_the_queue_and_the_arm_comes_back_safely(simulate, seconds):
    robot = simulate()
    robot.say("hit red fast", wait=False)
    robot.say("hit red slowly", wait=False)
    robot.lockstep.run(seconds)
    assert {"stopped", "refused"} <= set(kinds(robot.say("no no, STOP!")))
    robot.lockstep.run(0.5)
    held = robot.bridge.backend.data.qpos.copy()
    assert refused(robot.say("hit green fast"))
    robot.say("resume")
    robot.lockstep.run(5)
    assert np.abs(robot.bridge.backend.data.qpos - held).max() < 0.003
    assert touched(robot.say("hit green fast")) == ["green"]
    assert "stop" not in said(robot.events).lower()  # it would hear itself


def test_cancel_ends_a_motion_without_latching(simulate):
    robot = simulate()
    robot.say("hit red slowly", wait=False)
    robot.lockstep.run(1)
    robot.say("cancel")
    robot.say("hit green fast")
    assert touched(robot.events) == ["green"]
    assert "stopped" not in kinds(robot.events)


def test_a_dead_core_is_reported(simulate):
    robot = simulate()
    robot.core.on_instruction = lambda order, now: None
    assert "does not answer" in said(robot.say("hit red fast"))


def test_says_what_it_just_did(simulate):
    robot = simulate()
    robot.say("point at the green bell slowly")
    assert "point right slowly" in said(robot.say("What did you just do?"))


def test_says_whose_left_and_a_setting_changes_it(simulate):
    own, facing = simulate().say("hit left fast"), simulate(viewpoint="user").say("hit left fast")
    assert (touched(own), touched(facing)) == (["red"], ["green"])
    assert "I see" in said(own)
    assert "you see" in said(facing)
    assert meant(facing) == ["hit right fast"]


@pytest.mark.parametrize(
    ("guess", "answer"),
    [
        ("hit the yellow bell slowly", "yellow"),
        ("hit red slowly", "did not catch"),
        ("what a nice day it is", ""),
    ],
)
def test_rejected_speech_never_moves_and_chat_is_not_written_down(simulate, guess, answer):
    robot = simulate()
    robot.lockstep.send("utterance", Event(0, "speech", fields={"text": "", "guess": guess}))
    robot.lockstep.run(1)
    assert refused(robot.events)
    assert answer in said(robot.events)
    assert field(robot.events, "heard", "text") == ([guess] if answer else [])
