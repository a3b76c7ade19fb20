import json
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from linkbot.body.layout import load_layout
from linkbot.cli import main
from linkbot.evaluation.interaction.referee import Referee
from linkbot.evaluation.interaction.reference import fitting
from linkbot.evaluation.interaction.session import Session
from linkbot.evaluation.interaction.speaking import Speaker
from linkbot.evaluation.interaction.tasks import Act, Task, draw_scene, draw_task, possible_kinds
from linkbot.evaluation.interaction.user import keyboard
from linkbot.evaluation.interaction.wording import load_wording
from linkbot.storage.bags.files import is_bag
from linkbot.values.paths import data_folder


@pytest.fixture
def quick(simulate):
    def start(**options):
        robot = simulate(**options)
        robot.camera.period = 1
        return robot

    return start


def judged(referee, robot, task, *sentences):
    referee.begin()
    for sentence in sentences:
        robot.say(sentence)
    robot.lockstep.run(0.5)
    return referee.score(task)


def test_the_referee_goes_by_what_the_arms_did(quick):
    robot = quick(scene="red,green")
    referee = Referee(robot)
    red, _ = table = referee.witness.table()
    act = Act("hit", red, "fast")
    wanted = Task("command", table, (act,))
    right = judged(referee, robot, wanted, "hit red", "fast")
    assert (right.success, right.questions, right.sentences, round(right.seconds)) == (True, 1, 2, 7)
    for other in ("hit green fast", "point red fast", "hit red slowly"):
        assert len(judged(referee, robot, wanted, other).wrong_motions) == 1
    refused = judged(referee, robot, wanted, "bonk red fast")
    assert (refused.fault, refused.wrong_motions) == ("did not hit the red one fast", ())
    assert judged(referee, robot, Task("negation", table, slip=act), "hit red fast").wrong_motions


def test_a_stop_that_is_not_heard_is_a_wrong_motion(quick):
    robot = quick()
    typing = keyboard(robot)
    session = Session(robot, 0, 0)
    (deaf,) = session.simulate(
        ["stop"], lambda words: robot.lockstep.now if "stop" in words else typing(words)
    )
    assert deaf.wrong_motions == ("moved when it should have kept still",)
    assert next(session.simulate(["stop"], typing)).success


def test_a_clean_up_is_scored_by_where_things_end(quick):
    robot = quick(robot="icub", scene="guitar,none,red")
    session = Session(robot, 0, 0)
    (idle,) = session.run(["cleanup"], lambda task: robot.say("hello") and None)
    assert idle.fault.startswith("did not put")
    (done,) = session.simulate(["cleanup"], keyboard(robot))
    assert (done.fault, done.motions) == ("", 2)


@pytest.mark.parametrize(
    ("description", "fits"),
    [
        ("The red one is to the right of the guitar and to the left of the drum.", ["red"]),
        ("To the right of the guitar and to the left of the drum is the red one.", ["red"]),
        ("The red one is to the right of the guitar.", ["red", "drum"]),
        ("The red one is to the left of the guitar.", []),
        ("The red one is in the middle.", ["red"]),
        ("The red one is nearer to me than the drum.", []),
        ("From left to right I see red, guitar and drum.", ["guitar"]),
        ("I see a red one.", []),
    ],
)
def test_a_description_fits_the_objects_of_which_it_is_true(description, fits):
    table = load_layout("table").arrange("guitar,red,drum")
    assert [thing.name for thing in fitting(description, "red", table)] == fits


@given(st.sampled_from(["bells", "table"]), st.integers(0, 10**6))
def test_every_task_can_be_worded_and_the_user_knows_its_own_words(scene, seed):
    layout, wording, random = load_layout(scene), load_wording(scene), Random(seed)
    table = layout.arrange(draw_scene(layout, random))
    for kind in possible_kinds(layout):
        task = draw_task(kind, layout, table, random)
        assert "None" not in str(task)
        for act in task.acts:
            assert "{" not in wording.command([act], random)
            assert wording.means(wording.command([act]), [act], layout.names)
            assert not wording.means(wording.command([act]) + " twice", [act], layout.names)


def test_speech_reaches_the_robot_through_the_recogniser(quick):
    robot = quick()
    Speaker(robot, decibels=25, seed=0)("hit the red bell")
    assert [event["text"] for event in robot.events] == ["hit the red bell", "Fast or slowly?"]


def test_the_command_repeats_with_its_seed_and_leaves_the_profiles_alone(tmp_path):
    def trial(out):
        arguments = ["trial", "--robot", "nao", "--typed", "--tasks", "2", "--seed", "3", "--json"]
        return CliRunner().invoke(main, [*arguments, "--out", str(tmp_path / out)])

    first = trial("first")
    scores = json.loads(first.stdout)
    assert (first.exit_code, scores["succeeded"], len(scores["scores"])) == (0, 2, 2)
    assert trial("second").stdout == first.stdout
    assert is_bag(tmp_path / "first" / "bag")
    assert "2 of 2 tasks" in (tmp_path / "first" / "report.html").read_text()
    assert not data_folder().exists()
    assert "exists already" in trial("first").stderr
