"""The shipped throws and the shipped spatial network, in physics."""

from pathlib import Path

import numpy as np
import pytest

from linkbot.body.field import to_polar
from linkbot.evaluation.field_score import Referee
from linkbot.evaluation.simulation import Simulation
from linkbot.motion.imagery.spatial import Locator
from linkbot.motion.imagery.spatial_training import goal_edges
from linkbot.stack.imagining import imagine
from linkbot.stack.options import make_options
from linkbot.storage.spatial_model import load_spatial_model
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.paths import MODELS


@pytest.fixture
def robot(simulate) -> Simulation:
    return simulate(robot="icub-field", frozen=True)


def said(events):
    return " ".join(event["text"] for event in events if event.kind == "said")


def test_it_throws_fast_and_to_a_side_and_gets_the_ball_back(robot):
    referee = Referee(robot)
    slow, fast, left = (
        referee.throw(lambda words=words: robot.say(words))
        for words in ("throw", "throw fast", "throw left fast")
    )
    assert np.linalg.norm(fast.velocity) > 2.5 * np.linalg.norm(slow.velocity)
    assert to_polar(fast.landing)[0] > 2 * to_polar(slow.landing)[0]
    assert to_polar(left.landing)[1] - to_polar(fast.landing)[1] == pytest.approx(0.5, abs=0.15)
    assert [event.instruction for event in robot.events if event.kind == "landed"] == [1, 2, 3]


def test_a_throw_can_be_stopped_and_thrown_again(robot):
    robot.say("throw fast", wait=False)
    robot.lockstep.run(0.75)
    robot.say("stop")
    robot.lockstep.run(1)
    assert robot.bridge.latched
    robot.say("resume")
    assert [event.kind for event in robot.say("throw fast")].count("landed") == 1


@pytest.mark.parametrize("backend", ["yarp", "qi", "naoqi", "gazebo", "webots"])
def test_only_the_built_in_simulator_has_the_field(backend):
    with pytest.raises(LinkbotError, match=f"backend {backend} drives only"):
        make_options({"robot": "icub-field", "backend": backend})


@pytest.mark.parametrize("sentence", ["throw", "throw fast"])
def test_the_guard_of_an_ordinary_icub_refuses_the_throws(sentence):
    options = make_options({"robot": "icub", "model": [str(MODELS / "throws.safetensors")]})
    with pytest.raises(RefusalError, match="too fast"):
        imagine(sentence, options)


def test_it_keeps_aiming_at_a_hidden_goal_and_finds_one_that_was_moved(robot):
    referee, goal = Referee(robot), np.array([3.0, -1.1])
    referee.put_goal(goal)
    assert "not seen the goal" in said(robot.say("keep aiming"))
    assert "The goal is" in said(robot.say("aim at the goal"))
    robot.say("hide the goal")
    assert referee.worst_aim(goal, lambda: robot.say("keep aiming")) < 3
    assert "I remember it" in said(robot.say("where is the goal"))

    goal = np.array([2.0, 0.7])
    referee.put_goal(goal)
    robot.say("show the goal")
    assert "to my left" in said(robot.say("aim"))
    assert referee.worst_aim(goal, lambda: None) < 3


def test_a_stored_spatial_network_holds_its_estimate_for_as_long_as_the_goal_is_hidden():
    locator = Locator(load_spatial_model(Path(__file__).parents[1] / "stored" / "spatial.safetensors"))
    assert locator.look(np.zeros(2), np.zeros(2)) is None
    edges = goal_edges(np.array([3.0, 1.0]), np.array([0.087, 0.034, 0]), view=1.31)
    for _ in range(3):
        locator.look(edges, np.zeros(2))
    for angles in np.random.default_rng(0).uniform(-0.7, 0.7, (500, 2)):
        distance, bearing = locator.look(np.zeros(2), angles)
    assert distance == pytest.approx(10**0.5, rel=0.1)
    assert np.degrees(bearing) == pytest.approx(18.4, abs=3)
