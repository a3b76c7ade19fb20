"""Objects learned by showing, through the whole stack in lockstep."""

import pytest
from bagging import linkbot

from linkbot.evaluation.simulation import Simulation
from linkbot.storage.shown_objects import ShownObjects
from linkbot.values.event import Event


@pytest.fixture(autouse=True)
def own_profiles(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def said(robot, sentence):
    return " ".join(event["text"] for event in robot.say(sentence) if event.kind in ("said", "meaning"))


def lay(robot, scene):
    robot.lockstep.send("arrange", scene)
    robot.lockstep.run(0.5)


def test_a_shown_object_is_found_among_others_after_a_restart_and_can_be_forgotten():
    with Simulation(robot="icub", scene="mug") as robot:
        assert said(robot, "what is this").startswith("I do not know")
        robot.lockstep.send("utterance", Event(0, "speech", fields={"guess": "this is my flurb"}))
        robot.lockstep.run(0.1)
        assert robot.events[-1]["text"] == "Did you say that this is your flurb?"
        assert said(robot, "yes") == "I will remember your flurb."
        lay(robot, "mug2,red")
        assert said(robot, "point to my flurb") == "I do not see your flurb."
    assert linkbot("objects").stdout == "my flurb  # 1 view\n"
    with Simulation(robot="icub", scene="mug2,guitar,mug") as robot:
        assert said(robot, "point to the flurb") == "Which one: on my left or right?"
        assert said(robot, "point to anna's flurb") == "You have not shown me anna's flurb."
        assert "don't" in said(robot, "don't touch my flurb")
        assert [event["object"] for event in robot.say("grasp my flurb") if event.kind == "touched"] == [
            "mug"
        ]
        assert ShownObjects(robot.setup.profile).load()[0].felt
        assert said(robot, "forget the object my flurb") == "Shall I forget your flurb?"
        assert said(robot, "yes") == "I have forgotten your flurb."
    assert linkbot("objects").stdout == ""


def test_it_asks_which_is_meant_and_before_it_changes_a_name():
    with Simulation(robot="icub", scene="bowl,none,bottle") as robot:
        for unfit in ("this is not my bowl at all", "this is wrong", "this is my left", "this is my guitar"):
            assert any(event.kind == "refused" for event in robot.say(unfit))
        assert said(robot, "this is my bowl") == "Which one: on my left or right?"
        assert said(robot, "the left one") == "I will remember your bowl."
        assert said(robot, "this is my bowl") == "That does not look like your bowl. Is it the same one?"
        said(robot, "no"), said(robot, "no")
        assert said(robot, "this is a bottle") == "So that is a bottle."
        lay(robot, "bowl")
        assert said(robot, "this is my dish") == "I took that for your bowl. Is it another object?"
        said(robot, "no"), said(robot, "yes")
        assert said(robot, "what objects do you know") == "You showed me a bottle and your dish."
        lay(robot, "bottle3")
        assert said(robot, "what is this") == "That is a bottle."
        lay(robot, "apple")
        assert said(robot, "point to the bottle") == "I do not see any bottle."


def test_a_frozen_robot_learns_nothing_and_blocks_are_no_things(tmp_path):
    with Simulation(robot="icub", scene="guitar,red,yellow,drum", frozen=True) as robot:
        assert any(event.kind == "refused" for event in robot.say("this is my mug"))
        assert said(robot, "what is this").startswith("I see nothing to go by")
        names = set()
        robot.lockstep.tap("scene", lambda scene: names.update(thing.name for thing in scene.objects))
        robot.say("touch the red one")
        assert names == {"guitar", "red", "yellow", "drum"}
    assert not list(tmp_path.rglob("*.safetensors"))
