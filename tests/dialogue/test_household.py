"""Household frames and the recogniser's alternatives, through the whole stack."""

import pytest
from reading import kinds, meant, refused, said, touched

from linkbot.dialogue.frames import own_part
from linkbot.stack.dialogue import understanding
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.values.event import Event
from linkbot.values.meaning import parse_meaning
from linkbot.values.paths import MODELS

HOUSEHOLD = {"robot": "icub", "model": (str(MODELS / "household.safetensors"),)}


def hear(robot, text, *alternatives):
    first = len(robot.events)
    fields = {
        "text": text,
        "guess": alternatives[0].partition(" ")[2],
        "alternatives": "\n".join(alternatives),
    }
    robot.lockstep.send("utterance", Event(robot.lockstep.now, "speech", fields=fields))
    robot.lockstep.run(60, until=lambda: robot.turn != "acting")
    return robot.events[first:]


@pytest.fixture(scope="module")
def grounding():
    return understanding(Setup(make_options({"robot": "icub"}), print, float))[0]


@pytest.mark.parametrize(
    ("frames", "skills"),
    [
        (
            'Taking Agent="you" Theme="the drum", Placing Theme="it" Goal="on the left"',
            "grasp drum, put drum left",
        ),
        ('Pointing Target="at the red block", Motion Goal="here", Taking Theme="the drum"', "point red"),
        ('Motion Goal="to the hall", Taking Theme="the drum"', ""),
        ('Taking Theme="the drum" Source="from the hall"', ""),
        ('Taking Theme="the red mug"', ""),
        ('Taking Theme="no drum"', ""),
        ('Taking Theme="it"', ""),
        ('Bringing Theme="the drum" Goal="on the left"', ""),
    ],
)
def test_only_frames_that_match_in_full_become_skills(grounding, frames, skills):
    assert str(own_part(parse_meaning(frames), grounding, ())) == skills


def test_all_frames_are_published_and_some_carried_out(simulate):
    robot = simulate(scene="guitar,violin", **HOUSEHOLD)
    events = robot.say("touch the violin and go to the kitchen")
    assert meant(events) == ['Touching Target="the violin", Motion Goal="to the kitchen"']
    assert (touched(events), said(events)) == (["violin"], "I passed the rest on.")

    events = robot.say("don't touch the violin")
    assert refused(events)
    assert not meant(events)

    assert kinds(robot.say("find my stapler")) == ["heard", "said"]
    events = robot.say("yes")
    assert meant(events) == ['Locating Sought_entity="my stapler"']
    assert "moving" not in kinds(events)

    events = hear(robot, "", "-2 bring the book to the chicken", "-3 bring the book to the kitchen")
    assert said(events) == 'Did you say "bring the book to the kitchen"?'
    assert not meant(events)


def test_alternatives_bring_a_question_and_the_scene_never_overrules_clear_speech(simulate):
    robot = simulate(scene="green,red")
    events = hear(robot, "hit blue fast", "-1 hit blue fast", "-5 hit red fast")
    assert said(events) == "I see no blue bell."

    events = hear(robot, "", "-1 hit blue fast", "-1.4 hit red fast")
    assert said(events) == 'Did you say "hit red fast"?'
    assert "moving" not in kinds(events)
    assert touched(robot.say("yes")) == ["red"]

    events = hear(robot, "hit green fast", "-1 hit green fast", "-2.3 hit red fast")
    assert said(events) == 'Did you say "hit green fast"?'
    assert "moving" not in kinds(events + robot.say("no"))

    assert (
        said(hear(robot, "", "-1 don't hit red fast", "-9 hit red fast"))
        == 'I do not know the word "don\'t".'
    )
    assert touched(hear(robot, "hit green fast", "-1 hit green fast", "-1.1 hit the green fast", "x")) == [
        "green"
    ]


def test_a_faint_answer_is_asked_about(simulate):
    robot = simulate(scene="green,red")
    question = said(robot.say("hit red"))
    assert said(hear(robot, "", "-1 test", "-2 fast")) == 'Did you say "fast"?'
    assert said(robot.say("no")) == question
    assert "moving" not in kinds(hear(robot, "", "-1 test", "-2 fast"))
    assert touched(robot.say("yes")) == ["red"]

    robot.say("stop")
    robot.lockstep.run(0.5)
    assert "say it again" in said(hear(robot, "", "-1 review", "-2 resume"))
    assert robot.turn == "holding"
