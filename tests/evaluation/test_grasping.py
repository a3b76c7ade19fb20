"""Grasp, put and touch under sight and touch, through the whole stack in physics."""

import math
from collections import deque

import numpy as np
import pytest

from linkbot.cores.feedback.attempt import MOST_TRIES
from linkbot.evaluation.grasp_score import misplace, shift_once_planned
from linkbot.evaluation.table_score import TableJudge
from linkbot.values.meaning import parse_meaning

either_sense = pytest.mark.parametrize("force", [True, False], ids=["force", "tracking"])


class Table:
    def __init__(self, simulate, scene="red,guitar", force=True, lower=0.0, **options):
        self.robot = simulate(robot="icub", scene=scene, frozen=True, **options)
        self.judge, self.lockstep = TableJudge(self.robot), self.robot.lockstep
        self.world = self.judge.world
        if not force:
            self.robot.core.on_left_wrench = self.robot.core.on_right_wrench = lambda wrench, now: None
        if lower:
            misplace(self.robot, self.judge, lower, np.zeros(2))
            self.world.move("guitar", *np.add(self.world.objects()["guitar"][:2], 0.001))
            self.lockstep.run(0.5)

    def fault(self, meaning):
        return self.judge.trial(parse_meaning(meaning)).fault

    def once(self, condition, act):
        waiting = [act]
        self.lockstep.tap("joint_states", lambda joints: waiting and condition() and waiting.pop()())

    def hand_is_near(self, metres=0.07):
        hand = self.robot.setup.robot.grippers["right"].centre
        pose = self.world.data.qpos[: self.world.model.nu]
        centre = self.robot.core._planner.guard.kinematics.on_hand(pose, "right", hand)
        return math.dist(centre, self.world.objects()["guitar"]) < metres

    def move_under_the_hand(self, x, y):
        spot = np.add(self.world.objects()["guitar"][:2], (x, y))
        self.once(self.hand_is_near, lambda: self.world.move("guitar", *spot))

    def said(self):
        return [event["text"] for event in self.robot.events if event.kind == "said"]

    def at_rest(self):
        pose = self.world.data.qpos[: self.world.model.nu]
        return pose == pytest.approx(self.robot.setup.robot.rest_pose, abs=0.01)


def test_the_camera_corrects_the_aim_before_the_hand_comes_down(simulate):
    table = Table(simulate)
    shift_once_planned(table.robot, table.judge, np.array([0.02, -0.025]))
    seen = []
    table.once(table.world.touching, lambda: seen.append(table.hand_is_near(0.006)))
    assert table.fault("grasp guitar") == ""
    assert seen == [True]


@either_sense
@pytest.mark.parametrize("error", [(0.028, 0.012), (-0.008, 0.017)], ids=["under a finger", "to the side"])
def test_the_fingers_find_what_was_moved_under_the_hand(simulate, force, error):
    table = Table(simulate, force=force)
    table.move_under_the_hand(*error)
    assert table.fault("grasp guitar") == ""
    assert table.said() == []  # it did not need to look again


def test_an_empty_hand_looks_again_and_says_what_is_gone(simulate):
    table = Table(simulate)
    table.move_under_the_hand(1, 0)
    events = table.robot.say("put the guitar on the right")
    assert [event["reason"] for event in events if event.kind == "refused"] == ["I see no guitar."]
    assert "I missed. Let me look again." in table.said()
    assert "done" not in [event.kind for event in events]
    assert table.at_rest()


def test_what_cannot_be_held_is_tried_a_few_times_and_never_reported_done(simulate):
    table = Table(simulate)
    table.world.model.geom_friction[:, 0] = 0.001
    table.world.model.geom("table").friction[0] = 0.35
    events = table.robot.say("grasp the guitar")
    assert table.said().count("I dropped it. Let me look again.") == MOST_TRIES - 1
    assert [event["reason"] for event in events if event.kind == "refused"] == [
        "I could not keep hold of the guitar."
    ]
    assert "done" not in [event.kind for event in events]
    assert table.at_rest()


def test_what_is_taken_from_the_hand_on_the_way_is_fetched_again(simulate):
    table = Table(simulate)
    table.once(
        lambda: table.world.objects()["guitar"][2] > -0.03, lambda: table.world.move("guitar", 0.3, -0.16)
    )
    assert table.fault("put guitar middle") == ""


@either_sense
@pytest.mark.parametrize("lower", [0.008, -0.005])
def test_put_and_touch_end_on_contact(simulate, force, lower):
    table = Table(simulate, force=force)
    # The table seems higher or lower only once the block is in the hand.
    table.robot.perform("grasp guitar")
    misplace(table.robot, table.judge, lower, np.zeros(2))
    heights, forces = [], []
    fingers = table.robot.setup.robot.gripper_columns[3]
    table.once(
        lambda: table.world.data.ctrl[fingers] < 0.1,
        lambda: heights.append(table.world.objects()["guitar"][2]),
    )
    table.lockstep.tap("right_wrench", lambda wrench: forces.append(np.linalg.norm(wrench.force)))
    assert table.fault("put guitar right, touch guitar") == ""
    assert heights == [pytest.approx(table.world.objects()["guitar"][2], abs=0.001)]
    assert max(forces) < 12


def test_a_touch_with_no_room_to_feel_further_is_no_miss(simulate):
    table = Table(simulate, scene="guitar,blue")
    table.world.move("guitar", 0.231, 0.162)
    table.world.move("blue", 0.329, 0.16)
    table.lockstep.run(0.5)
    assert table.fault("touch blue") == ""


def test_a_robot_that_follows_late_feels_nothing_that_is_not_there(simulate):
    table = Table(simulate, force=False)
    late, command = deque(maxlen=5), table.world.command
    table.world.command = lambda pose: (late.append(pose), command(late[0]))
    assert table.fault("put guitar right") == ""
    assert table.said() == []


@pytest.mark.parametrize(("word", "ending"), [("stop", "stopped"), ("cancel", "heard")])
def test_stop_and_cancel_end_a_second_try(simulate, word, ending):
    table = Table(simulate)
    table.move_under_the_hand(0, -0.09)
    table.robot.say("grasp the guitar", wait=False)
    assert table.lockstep.run(10, until=table.said)
    assert table.lockstep.run(10, until=lambda: table.hand_is_near(0.05))
    kinds = [event.kind for event in table.robot.say(word, wait=False)]
    table.lockstep.run(2)
    assert ending in kinds
    assert "done" not in [event.kind for event in table.robot.events]
    assert table.world.touching() == []


def test_no_further_action_starts_once_the_camera_has_gone(simulate):
    table = Table(simulate)
    table.robot.camera.tick = lambda now: None
    assert "cannot see" in table.robot.perform("grasp guitar, touch red")["reason"]
    assert table.world.touching() == ["guitar"]


def test_depth_finds_blocks_on_a_table_of_another_height(simulate):
    errors = []
    for depth in (False, True):
        table = Table(simulate, lower=0.02, depth=depth)
        truth = table.world.objects()
        seen = table.robot.core.senses.sight.latest.objects
        errors.append(
            [math.dist(np.subtract(thing.position, (0, 0, 0.02)), truth[thing.name]) for thing in seen]
        )
    assert [len(each) for each in errors] == [2, 2]
    assert min(errors[0]) > 0.02
    assert max(errors[1]) < 0.003


def test_a_cautious_core_slows_the_whole_of_its_first_command(simulate):
    table = Table(simulate, scene="guitar")
    table.robot.core._cautious = True
    slow, usual = (table.judge.trial(parse_meaning("touch guitar, touch guitar")) for _ in range(2))
    assert slow.fault == usual.fault == ""
    assert slow.seconds > 1.8 * usual.seconds
