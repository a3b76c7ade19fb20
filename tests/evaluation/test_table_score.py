"""iCub through the whole stack: camera, vision, planner, bridge and physics."""

import pytest

from linkbot.evaluation.simulation import Simulation
from linkbot.evaluation.table_score import TableJudge, score_table
from linkbot.values.event import Event
from linkbot.values.meaning import parse_meaning


@pytest.fixture
def table():
    with Simulation(robot="icub", scene="guitar,red,violin", frozen=True) as simulation:
        yield simulation, TableJudge(simulation)


def test_random_commands_come_out_right():
    assert [trial.fault for trial in score_table(1, range(4))] == [""] * 4


def test_the_scene_follows_an_object_into_the_hand_and_keeps_no_ghost(table):
    simulation, judge = table
    scenes = []
    simulation.lockstep.tap("scene", scenes.append)
    assert judge.trial(parse_meaning("grasp red, put guitar middle, put red left")).fault == ""
    assert {tuple(sorted(thing.name for thing in scene.objects)) for scene in scenes} == {
        ("guitar", "red", "violin")
    }
    for thing in scenes[-1].objects:
        assert thing.position == pytest.approx(judge.world.objects()[thing.name], abs=0.003)


def test_a_halt_keeps_the_grip_and_the_next_command_sets_the_object_down(table):
    simulation, judge = table
    lockstep = simulation.lockstep
    lockstep.send("instruction", Event(lockstep.now, "perform", fields={"meaning": "put guitar right"}))
    assert lockstep.run(10, until=lambda: judge.world.objects()["guitar"][1] < 0.05)
    simulation.bridge.stop("A test.", lockstep.now)
    lockstep.run(3)
    assert judge.world.touching() == ["guitar"]
    simulation.bridge.resume(lockstep.now)
    lockstep.run(0.3)
    assert judge.trial(parse_meaning("put guitar left")).fault == ""


@pytest.mark.parametrize(
    ("done", "asked", "fault"),
    [
        ("touch red", "point red", "touched it, did not aim at it"),
        ("point violin", "point red", "did not aim at it"),
        ("point red", "touch red", "did not touch it"),
        ("touch violin", "touch red", "touched violin"),
        ("touch red", "grasp red", "not held"),
        ("touch red", "push red", "did not push it away"),
        ("put red left", "push red right", "not on the right, lifted it"),
    ],
)
def test_the_judge_tells_one_action_from_another(table, monkeypatch, done, asked, fault):
    simulation, judge = table
    perform = simulation.perform
    monkeypatch.setattr(simulation, "perform", lambda meaning: perform(done))
    assert judge.trial(parse_meaning(asked)).fault == f"{asked}: {fault}"


def test_a_refusal_is_a_failure(table):
    assert "I see no drum" in table[1].trial(parse_meaning("touch drum")).fault
