"""The ball and the goal of the simulator's field, and the helper who looks after them."""

import colorsys
from typing import TYPE_CHECKING, Any

import mujoco
import numpy as np

from linkbot.body import field
from linkbot.body.field import BALL, GOAL
from linkbot.body.layout import Layout
from linkbot.body.skeleton import SURROUNDINGS
from linkbot.values.episode import Floats
from linkbot.values.event import Event
from linkbot.values.part import Part

if TYPE_CHECKING:
    from linkbot.backends.sim.simulator import Simulator

_FIRST_GOAL = (2.5, 0.9)  # distance and bearing: out of sight until the robot turns
_SUNK = -2 * field.GOAL_HEIGHT
_AT_REST = 0.1  # radians


def add_field(spec: Any, layout: Layout) -> None:
    """The goal moves on joints, so that every process that draws the world's state shows where it is."""
    spec.geom("table").rgba = [0.33, 0.55, 0.3, 1]
    goal = spec.worldbody.add_body(
        name=GOAL, pos=[0, 0, layout.table.height + field.GOAL_HEIGHT / 2], gravcomp=1
    )
    for name, axis in zip("xyz", np.eye(3), strict=True):
        goal.add_joint(name=f"{GOAL}_{name}", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis)
    goal.add_geom(
        type=mujoco.mjtGeom.mjGEOM_CYLINDER,
        size=[field.GOAL_RADIUS, field.GOAL_HEIGHT / 2, 0],
        rgba=[*colorsys.hsv_to_rgb(field.GOAL_HUE / 360, 0.9, 0.9), 1],
        contype=0,
        conaffinity=0,
    )
    ball = spec.worldbody.add_body(name=BALL)
    ball.add_freejoint(name=BALL)
    ball.add_geom(
        name=f"{BALL}#0",
        size=[layout.thing.radius, 0, 0],
        mass=layout.thing.mass,
        rgba=[0.95, 0.55, 0.1, 1],
        contype=SURROUNDINGS,
        conaffinity=SURROUNDINGS,
        condim=6,  # a soft ball, which neither spins out of the fingers nor rolls for ever
        friction=[1, 0.01, 0.005],
    )


def place_goal(data: Any, polar: Floats) -> None:
    for name, value in zip("xy", field.to_ground(polar), strict=True):
        data.joint(f"{GOAL}_{name}").qpos = value


class Groundsman(Part):
    """Says where the ball lands, hands it back, and moves or hides the goal, in the bridge's process."""

    writes = ("events",)
    period = 0.02

    def __init__(self, simulator: "Simulator") -> None:
        super().__init__(simulator.link.send)
        self._simulator = simulator
        self._random = np.random.default_rng(0)
        self._instruction = 0
        self._landed = False
        self._set_up()

    def on_field(self, request: str, now: float) -> None:
        if request == "move":
            place_goal(self._world, field.random_goals(self._random))
        elif request in ("hide", "show"):
            self._simulator.data.joint(f"{GOAL}_z").qpos = _SUNK * (request == "hide")

    def on_instruction(self, order: Event, now: float) -> None:
        self._instruction = order.instruction

    def tick(self, now: float) -> None:
        link, data = self._simulator.link, self._simulator.data
        if data is not self._world:  # it was laid anew
            self._set_up()
        ball = data.joint(BALL).qpos[:3]
        if not self._landed and ball[2] < link.layout.table.height + 2 * link.layout.thing.radius:
            self._landed = True
            self.tell("events", "landed", now, self._instruction, text=field.in_words(ball[:2]))
        rest = link.robot.rest_pose
        if self._landed and np.abs(data.qpos[: len(rest)] - rest).max() < _AT_REST:
            self._hand_over()

    def _set_up(self) -> None:
        self._world = self._simulator.data
        place_goal(self._world, np.array(_FIRST_GOAL))
        self._hand_over()

    def _hand_over(self) -> None:
        data, self._landed = self._simulator.data, False
        hand, ball = data.body(field.THROWING_HAND), data.joint(BALL)
        ball.qpos[:3], ball.qvel = hand.xpos + hand.xmat.reshape(3, 3) @ field.BALL_IN_HAND, 0
