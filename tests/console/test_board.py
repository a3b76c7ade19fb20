"""The console's logic on the simulator in lockstep, without a browser."""

import cv2
import numpy as np
import pytest
from reading import kinds

from linkbot.body.guard import Guard
from linkbot.console import delays
from linkbot.console.board import Board
from linkbot.console.insight import Insight
from linkbot.console.pictures import RobotPicture
from linkbot.console.puppet import PACES, Puppet
from linkbot.console.viewpoint import SIZE, VIEWS, Viewpoint
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup
from linkbot.values.errors import RefusalError
from linkbot.values.event import Event


@pytest.fixture
def watched(simulate):
    robot = simulate()
    board = Board(robot.setup)
    robot.lockstep.add(board)
    robot.lockstep.run(0.5)
    return robot, board


def test_the_transcript_gives_a_reason_once_and_an_answer_is_no_command(watched):
    robot, board = watched
    for sentence in ("ding", "hit red", "fast"):
        robot.say(sentence)
    lines = board.transcript.after(0)
    assert kinds(lines) == ["heard", "refused", "heard", "asked", "heard", "meaning", "touched", "done"]
    assert board.command == ("hit", "red")


def test_the_slow_state_keeps_step_with_the_arm_even_after_a_way_back_to_rest(watched):
    robot, board = watched
    robot.say("hit green slowly", wait=False)
    robot.lockstep.run(2.5)
    board.stop()
    board.resume()
    robot.lockstep.run(0.5)
    robot.events.clear()
    robot.say("hit red fast", wait=False)
    cycle, steps = Insight(robot.setup).cycle(("hit", "red", "fast"), board.course.objects), []
    while not robot.lockstep.run(0.24, until=lambda: "done" in kinds(robot.events)):
        steps.append(step := cycle.step_reached(board.course))
        if cycle.first < step < len(cycle.path) - 1:
            measured = board.pose[robot.setup.robot.columns(cycle.joints)]
            assert np.abs(cycle.poses - measured).max(axis=1)[step - cycle.first :][:3].min() < 0.2
    assert steps == sorted(steps)
    assert steps[0] < cycle.first < cycle.first + len(cycle.poses) - 4 < steps[-1]
    assert np.linalg.norm(cycle.path[-1] - cycle.path[0]) < 0.1 * np.ptp(cycle.path)
    assert 0 < board.course.largest_gap() < 0.15


@pytest.mark.parametrize("options", [{}, {"core": "esn"}, {"robot": "icub"}])
def test_every_suggestion_is_taken_up(simulate, options):
    robot = simulate(**options)
    suggestions = Insight(robot.setup).suggestions(robot.setup.objects, 3)
    assert len(suggestions) == 3
    for sentence in suggestions:
        assert "meaning" in kinds(robot.say(sentence, wait=False))
        robot.say("cancel")


def test_a_stage_is_timed_in_whichever_order_its_messages_arrive():
    timer = delays.Delays()
    timer.mark("target", 1, 10.03)
    timer.mark("target", 1, 10.27)
    timer.follow(Event(10.0, "heard", 1))
    timer.pair(delays.SPEECH, 9.6)
    timer.follow(Event(20.0, "heard", 2))  # typed, and refused
    assert timer.figures(delays.REHEARSAL) == pytest.approx((0.03,) * 3)
    assert timer.figures(delays.SPEECH) == pytest.approx((0.4,) * 3)
    assert timer.figures(delays.BRIDGE) is None


def test_a_picture_is_drawn_only_on_change_and_spots_lie_where_things_are_drawn():
    board = Board(setup := Setup(Options(scene="none,green")))
    picture = RobotPicture(board)
    for board.view in VIEWS:
        frame = picture.frame()
        assert picture.frame() is frame
        blue, green, red = cv2.split(cv2.imdecode(np.frombuffer(frame.jpeg, np.uint8), cv2.IMREAD_COLOR))
        drawn = np.argwhere(green > 2.0 * np.maximum(red, blue) + 20).mean(axis=0)[::-1] / SIZE
        spot = Viewpoint(setup.robot, setup.layout, board.view).spot(np.array(setup.objects[0].position))
        assert spot == pytest.approx(drawn, abs=0.03)
    picture.close()


@pytest.mark.parametrize("name", ["nao", "icub"])
def test_a_dragged_hand_follows_and_the_motion_ends_where_it_began(name):

    setup = Setup(Options(robot=name))
    robot, guard = setup.robot, Guard(setup.robot, setup.layout.table)
    puppet, spot = (
        Puppet(robot, setup.layout.table, robot.rest_pose),
        Viewpoint(robot, setup.layout, "Front").spot,
    )
    with pytest.raises(RefusalError, match="Move an arm first"):
        puppet.play(PACES["Normal"], 0)
    goal = spot(guard.kinematics.hand(puppet.pose, "left")[0]) + np.array([0.02, -0.22])
    for _ in range(5):
        puppet.drag("left", goal, spot)
    assert spot(guard.kinematics.hand(puppet.pose, "left")[0]) == pytest.approx(goal, abs=0.01)
    puppet.play(PACES["Normal"], 0)
    led = np.array([joints.angles for now in np.arange(0, 20, 0.04) if (joints := puppet.guidance(now))])
    assert not puppet.playing
    assert np.abs(led - puppet.pose).max(axis=1).min() < 0.01
    assert led[0] == pytest.approx(robot.rest_pose) == led[-1]
    puppet.undo()
    assert puppet.poses == ()
    assert puppet.pose == pytest.approx(robot.rest_pose)


def test_a_pose_stops_short_of_the_table():
    setup = Setup(Options())
    puppet = Puppet(setup.robot, setup.layout.table, setup.robot.rest_pose)
    with pytest.raises(RefusalError, match="too close to the table"):
        puppet.turn("LElbowRoll", -0.1)


def test_an_imagined_motion_plays_on_the_picture_until_the_arms_really_move(watched):
    robot, board = watched
    picture = RobotPicture(board)
    still = picture.frame()
    robot.say("imagine hit red slowly")
    robot.lockstep.run(3)
    assert np.abs(board.imagined_pose - board.pose).max() > 0.3
    assert np.abs(board.pose - robot.setup.robot.rest_pose).max() < 0.02
    assert picture.frame() != still
    robot.say("hit green fast", wait=False)
    assert board.imagined_pose is None
    picture.close()
