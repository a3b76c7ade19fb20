"""A simulated person who does what `linkbot calibrate` asks, with an unsteady hand and a ruler."""

import re
from collections.abc import Sequence

import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.body.reach import reach_towards
from linkbot.evaluation.classroom import Classroom, Truth
from linkbot.values.scene import Point
from linkbot.values.sensing import Joints

HAND_ERROR = 0.002  # metres along each axis: the standard deviation of each touch, and of the ruler
_TREMOR = 0.003  # radians
_BLOCKS = ("red", "green", "blue", "yellow")
_SIGNS = {"left": 1, "right": -1}
_ABOVE = np.array([0, 0, 0.03])


class Hand:
    """Turns each task into the poses through which the limp arms are led."""

    def __init__(self, truth: Truth, random: np.random.Generator) -> None:
        self._truth, self._random = truth, random
        self._way_back: list[Joints] = []

    def way(self, task: str) -> list[Joints]:
        layout, table = self._truth.layout, self._truth.layout.table
        way, self._way_back = self._way_back, []
        if "table's sides" in task:
            for side, sign in _SIGNS.items():
                way += self._down_to(side, (table.near + 0.03, 0.22 * sign, table.height))
            self._way_back = []
        elif asked := re.search(r"(?:Rest|Lift) the (left|right) hand", task):
            side = asked[1]
            if "button" in task:
                spot = (*layout.places[side], layout.middle_height(side) + layout.thing.height / 2)
            else:
                spot = (table.near + 0.03 * ("edge" not in task), 0.2 * _SIGNS[side], table.height)
            # Only lifted, for a second touch.
            way = (
                way[:1] + self._down_to(side, spot)[1:] if "Lift" in task else way + self._down_to(side, spot)
            )
        return way

    def _down_to(self, side: str, spot: Point) -> list[Joints]:
        """As near as the arm goes, by way of the ready pose and from above."""
        robot, table = self._truth.robot, self._truth.layout.table
        assert robot.reaching
        goal = np.add(spot, [0, 0, robot.reaching.tip_radius]) + self._random.normal(0, HAND_ERROR, 3)
        names, ready = robot.arms[side].joints, robot.rest_pose
        ready[robot.columns(names)] = robot.arms[side].ready
        on = reach_towards(robot, table, side, goal, ready)[0]
        over = reach_towards(robot, table, side, goal + _ABOVE, on)[0]
        way = [Joints(0, names, pose[robot.columns(names)]) for pose in (ready, over, on)]
        self._way_back = way[1::-1]
        return way


class Teacher:
    """A `User` who agrees to the motors, keeps what is measured, and tries again `retries` times."""

    def __init__(self, room: Classroom, seed: int, retries: int = 0) -> None:
        self.heard: list[str] = []
        self.retries = retries
        self._room, self._random = room, np.random.default_rng([seed, 1])
        self.hand = Hand(room.truth, self._random)
        self._held: Joints | None = None
        room.lockstep.tap("joint_states", self._tremble)

    def tell(self, text: str) -> None:
        self.heard.append(text)

    def wait(self, task: str) -> None:
        self.heard.append(task)
        if "Lay the sheet" in task:
            self._lay("none", with_sheet=True)
        elif "Take the sheet away" in task:
            self._lay(",".join(_BLOCKS))
        for pose in self.hand.way(task):
            self._held = pose
            self._room.lockstep.run(0.6)

    def agrees(self, question: str, default: bool) -> bool:
        self.heard.append(question)
        if "again" in question:
            self.retries -= 1
            return self.retries >= 0
        return default or "stiff" in question

    def choose(self, question: str, choices: Sequence[str], default: str) -> str:
        self.heard.append(question)
        if rank := re.search(r"position (\d)", question):
            return _BLOCKS[int(rank[1]) - 1]
        return self._room.truth.layout.default["right" in question]

    def length(self, question: str) -> float:
        self.heard.append(question)
        robot, table = self._room.truth.robot, self._room.truth.layout.table
        kinematics = Kinematics(robot, table)
        kinematics.place(robot.rest_pose)
        x, _, z = kinematics.data.body("l_shoulder_roll").xpos
        return float(
            self._random.normal(z - table.height if "below" in question else table.near - x, HAND_ERROR)
        )

    def progress(self, done: int, planned: int, error: float) -> None:
        pass

    def _lay(self, scene: str, with_sheet: bool = False) -> None:
        self._room.lay(scene, with_sheet)
        self._room.lockstep.run(0.3)

    def _tremble(self, joints: Joints) -> None:
        if held := self._held:
            tremor = self._random.normal(0, _TREMOR, len(held.names))
            self._room.simulator.guide(Joints(0, held.names, held.angles + tremor))
