"""A correction must never teach what would later move the robot wrongly."""

import pytest
from reading import meant, said

from linkbot.storage.profile import Profile


def lessons():
    return Profile("default").lessons(["nao-commands", "icub-commands"])


def begin(robot, sentence):
    """The events of a sentence, up to the start of its motion."""
    robot.events.clear()
    robot.say(sentence, wait=False)
    robot.lockstep.run(0.6)
    return robot.events


@pytest.mark.parametrize("slip", ["point at the red bell fast", "boop the right bell fast"])
def test_a_slip_of_the_tongue_is_obeyed_and_not_learned(simulate, slip):
    robot = simulate()
    begin(robot, slip)
    assert meant(begin(robot, "no I meant hit the red bell fast")) == ["hit red fast"]
    assert not lessons()


@pytest.mark.parametrize(
    ("options", "first", "correction"),
    [({}, "hit red gently", "hit red fast"), ({"robot": "icub"}, "put the blue block", "put blue left")],
)
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_known_words_get_a_new_meaning_only_if_the_user_agrees(simulate, options, first, correction, answer):
    robot = simulate(**options)
    begin(robot, first)
    assert "Shall I learn" in said(begin(robot, f"no I meant {correction}"))
    assert meant(begin(robot, answer)) == [correction]
    assert len(lessons()) == (answer == "yes")


def test_a_word_that_the_recogniser_may_have_mistaken_is_read_back(simulate):
    robot = simulate()
    robot.say("test")
    assert "Shall I learn" in said(robot.say("no I meant hit red fast"))
    assert not lessons()
