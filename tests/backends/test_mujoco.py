"""The skills in contact physics, with the simulator's truth in place of the camera."""

import math

import numpy as np
import pytest

from linkbot.backends.sim.physics import MujocoBackend
from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.body.skills import Skills
from linkbot.values.meaning import parse_meaning
from linkbot.values.situation import Situation

TICK = 0.02


class Rig:
    def __init__(self, name, scene):
        self.robot = load_robot(name)
        self.layout = load_layout(self.robot.scene)
        self.start = self.layout.arrange(scene)
        self.skills, self.world = (
            Skills(self.robot, self.layout),
            MujocoBackend(self.robot, self.layout, self.start),
        )
        self.now, self.touched, self.held, self.command = 0.0, [], {}, self.robot.rest_pose
        self.wait(0.2)

    def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            self.reading = self.world.read(self.now)
            self.touched += self.reading.touched

    def situation(self):
        """What is off the table is left out, as for a camera that did not see it taken."""
        truth = self.world.objects()
        standing = [thing for thing in self.start if truth[thing.name][2] < thing.position[2] + 0.003]
        objects = tuple(self.layout.moved(thing, *truth[thing.name][:2]) for thing in standing)
        return Situation(self.reading.pose, objects, self.held)

    def play(self, plan, share=1.0):
        # The bridge refuses a motion that starts further from its last command.
        assert np.abs(plan.motion.poses[0] - self.command).max() < 0.2
        for self.command in plan.motion.at(np.arange(0, share * plan.motion.duration + TICK, TICK)):
            self.world.command(self.command)
            self.wait(TICK)
        self.wait(0.3)
        self.held = plan.after.held if share == 1 else self.held

    def do(self, meaning, share=1.0):
        for predicate in parse_meaning(meaning).predicates:
            self.play(self.skills.plan(predicate, self.situation()), share)

    def moved(self):
        truth = self.world.objects()
        return [thing.name for thing in self.start if math.dist(truth[thing.name], thing.position) > 0.003]

    def height(self, name):
        return self.world.objects()[name][2] - self.start[0].position[2]


def test_nao_touches_a_bell_and_points_without_touching():
    rig = Rig("nao", "red,green")
    rig.do("point red, touch green, point green, touch red")
    assert rig.touched == ["green", "red"]


def test_put_leaves_the_object_where_it_was_planned_and_touches_no_other():
    rig = Rig("icub", "guitar,red,violin,blue")
    plan = rig.skills.plan(parse_meaning("put guitar right").predicates[0], rig.situation())
    rig.play(plan)
    (planned,) = (thing for thing in plan.after.objects if thing.name == "guitar")
    assert math.dist(rig.world.objects()["guitar"], planned.position) < 0.004
    assert rig.touched == rig.moved() == ["guitar"]


def test_a_grip_is_friction_alone_and_lasts():
    rig = Rig("icub", "guitar")
    rig.do("grasp guitar")
    height = rig.height("guitar")
    rig.wait(120)
    assert rig.height("guitar") == pytest.approx(height, abs=0.002)
    assert height > 0.05
    assert rig.world.model.neq == 0
    rig.world.model.geom_friction[:, 0] = 0.001
    rig.wait(2)
    assert rig.height("guitar") < 0.01


@pytest.mark.parametrize("error", [(0.006, 0), (-0.006, 0), (0, 0.006), (0, -0.006)])
def test_a_grasp_forgives_twice_the_error_of_vision(error):
    rig = Rig("icub", "none,guitar")
    plan = rig.skills.plan(parse_meaning("grasp guitar").predicates[0], rig.situation())
    rig.world.move("guitar", *np.add(rig.start[0].position[:2], error))
    rig.play(plan)
    assert rig.robot.holds(rig.reading.pose, "right")
    rig.do("put guitar left")
    assert rig.layout.place_at(rig.world.objects()["guitar"]) == "left"
    assert rig.world.knocked_over() == ()


@pytest.mark.parametrize("meaning", ["put red right", "push red right", "push red", "touch red", "point red"])
def test_a_halt_anywhere_in_a_skill_ends_at_rest_with_everything_standing(meaning):
    for share in np.linspace(0.1, 0.9, 9):
        rig = Rig("icub", "guitar,red,violin,blue")
        rig.do(meaning, share)
        rig.play(rig.skills.plan_rest(rig.situation()))
        assert rig.reading.pose == pytest.approx(rig.robot.rest_pose, abs=0.01)
        assert set(rig.touched) | set(rig.moved()) <= {"red"}, share
        assert abs(rig.height("red")) < 0.001, share
        assert rig.world.knocked_over() == ()


def test_what_was_grasped_on_purpose_stays_in_the_hand_on_the_way_to_rest():
    rig = Rig("icub", "guitar,violin")
    rig.do("grasp guitar")
    rig.do("touch violin", 0.5)
    rig.play(rig.skills.plan_rest(rig.situation()))
    assert rig.world.touching() == ["guitar"]
    assert rig.height("guitar") > 0.05


def test_an_object_on_its_side_or_off_the_table_is_knocked_over():
    rig = Rig("icub", "guitar,violin,drum")
    rig.world.move("violin", rig.layout.table.far + 0.1, 0)
    rig.world.data.qpos[-4:] = 0.5**0.5, 0.5**0.5, 0, 0
    rig.wait(0.5)
    assert rig.world.knocked_over() == ("violin", "drum")
