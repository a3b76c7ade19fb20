"""Measures NAO's table and bells with its own limp hand."""

import math
from functools import partial

import numpy as np
from msgspec.structs import replace

from linkbot.body import bells
from linkbot.body.description import Robot
from linkbot.body.guard import Guard
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Layout, Table
from linkbot.calibration.behaviours import advise, demonstrate
from linkbot.calibration.bell_view import fit_view
from linkbot.calibration.colours import measure_colours
from linkbot.calibration.remote import Remote
from linkbot.calibration.user import MeasurementError, PlacementError, User, cm, until_sound
from linkbot.storage.calibration import Calibration
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError

# All in metres.
_TREMOR = 0.004  # by which a held hand may stray from its mean place
_AGREEMENT = 0.012  # between two touches of one thing
_SKEW = 0.03  # between the table's edge on the left and on the right
_EDGE_MARGIN = 0.005  # the guard takes the edge to be this much nearer
_BELL_HEIGHTS = (0.025, 0.1)


class BellTable:
    def __init__(self, remote: Remote, user: User, usual: Layout) -> None:
        self._remote, self._user, self._robot, self._usual = remote, user, remote.robot, usual
        self._kinematics = Kinematics(self._robot, usual.table)

    def measure(self) -> Calibration:
        user, usual = self._user, self._usual
        user.tell("Step 1 of 5: the robot stands up, and its arms go limp.")
        self._remote.relax()
        user.tell("Step 2 of 5: the table. Left and right are always the robot's own.")
        user.wait(
            f"Set the table before the robot, its edge about {cm(usual.table.near)} from the middle of the "
            "torso. Fix both bells to it; `linkbot calibrate --sheet sheet.pdf` prints their usual places."
        )
        table = until_sound(user, self._table, self._describe_table)
        calibration = until_sound(user, partial(self._bells, table), fault=PlacementError)
        robot = calibration.fitted(self._robot)
        self._warn_of_parking(robot, table)
        user.tell("Step 5 of 5: the colours.")
        return replace(
            calibration, layout=measure_colours(self._remote, user, robot, calibration.layout, bells.COLOURS)
        )

    def _touch(self, side: str, task: str) -> Floats:
        """The point under the hand."""

        def touch() -> Floats:
            self._user.wait(task)
            spots = np.array([self._kinematics.hand(pose, side)[0] for pose in self._remote.feel()])
            if np.linalg.norm(spots - spots.mean(axis=0), axis=1).max() > _TREMOR:
                raise MeasurementError("The hand moved. Hold it still for a second after you press Enter.")
            assert self._robot.reaching
            return spots.mean(axis=0) - [0, 0, self._robot.reaching.tip_radius]

        return until_sound(self._user, touch)

    def _table(self) -> Table:
        usual = self._usual.table
        top = self._touch("left", "Rest the left hand's fingertips on the table top, beside the bell.")
        left, right = (
            self._touch(side, f"Rest the {side} hand's fingertips on top of the table's near edge.")
            for side in bells.SIDES
        )
        heights = np.array([top[2], left[2], right[2]])
        if np.ptp(heights) > _AGREEMENT:
            raise MeasurementError(
                f"The three touches differ by {cm(np.ptp(heights))} in height. Each hand must lie on the "
                "table, which must be level. If a hand cannot get down to it, raise the table."
            )
        if abs(left[0] - right[0]) > _SKEW:
            raise MeasurementError("The edge is nearer to one hand; turn the table square to the robot.")
        near = _rounded(min(left[0], right[0]) - _EDGE_MARGIN)
        if top[0] < near:
            raise MeasurementError("The first touch was nearer to the robot than the table's edge.")
        table = replace(
            usual, height=_rounded(heights.mean()), near=near, far=_rounded(near + usual.far - usual.near)
        )
        if Kinematics(self._robot, table).intrusions(self._robot.rest_pose):
            raise MeasurementError(
                "The robot would touch this table at rest. Make it about "
                f"{cm(usual.height - self._robot.floor)} high, with its edge {cm(usual.near)} from the "
                "middle of the torso."
            )
        return table

    def _describe_table(self, table: Table) -> str:
        return f"The table is {cm(table.height - self._robot.floor)} high, and begins {cm(table.near)} ahead."

    def _bells(self, table: Table) -> Calibration:
        self._user.tell("Step 3 of 5: the bells.")
        self._remote.relax()
        # Until it is measured, a bell is nowhere near the other arm.
        away = {"left": (1.0, 1.0), "right": (1.0, -1.0)}
        layout = replace(self._usual, table=table, places=away)
        for side in bells.SIDES:
            layout = until_sound(self._user, partial(self._bell, layout, side), partial(_describe_bell, side))
        height = _rounded(sum(layout.heights.values()) / 2)
        colour_height = _rounded(layout.thing.colour_height * height / layout.thing.height)
        layout = replace(layout, thing=replace(layout.thing, height=height, colour_height=colour_height))
        self._user.tell("Step 4 of 5: the camera. Only the head will move.")
        calibration = until_sound(self._user, partial(self._camera, layout))
        for side in bells.SIDES:  # now with both bells, at their true width
            self._check_reach(calibration.fitted(self._robot), calibration.layout, side, PlacementError)
        return calibration

    def _bell(self, layout: Layout, side: str) -> Layout:
        first = self._touch(side, f"Rest the {side} hand's fingertips on the {side} bell's button, lightly.")
        second = self._touch(side, f"Lift the {side} hand, and rest it on the button once more.")
        if (apart := math.dist(first, second)) > _AGREEMENT:
            raise MeasurementError(f"The two touches were {cm(apart)} apart; aim at the button's middle.")
        x, y, top = (first + second) / 2
        height = top - layout.table.height
        if not _BELL_HEIGHTS[0] <= height <= _BELL_HEIGHTS[1] or x < layout.table.near:
            raise MeasurementError(
                f"The {side} hand was not on a bell's top, which must be {cm(_BELL_HEIGHTS[0])} to "
                f"{cm(_BELL_HEIGHTS[1])} over the table. If it cannot get there, move the bell."
            )
        layout = replace(
            layout,
            places=layout.places | {side: (_rounded(x), _rounded(y))},
            heights=layout.heights | {side: _rounded(height)},
        )
        if layout.places["left"][1] - layout.places["right"][1] < 2 * layout.thing.radius:
            raise PlacementError("The bells stand too close together, or the hands were crossed.")
        self._check_reach(self._robot, layout, side, MeasurementError)
        return layout

    @staticmethod
    def _check_reach(robot: Robot, layout: Layout, side: str, fault: type[Exception]) -> None:
        try:
            demonstrate(robot, layout, side)
        except RefusalError as refusal:
            raise fault(
                f"The {side} bell is out of reach. {refusal} {advise(robot, layout, side)}"
            ) from refusal

    def _camera(self, layout: Layout) -> Calibration:
        self._remote.relax()
        self._user.wait("Lay both hands far out at the table's sides, where the camera does not see them.")
        return fit_view(self._remote, layout)

    def _warn_of_parking(self, robot: Robot, table: Table) -> None:
        poses = np.array([robot.rest_pose, *robot.parking_poses()])
        try:
            Guard(robot, table).check_motion(Motion(robot.joint_names, 10.0 * np.arange(len(poses)), poses))
        except RefusalError:
            self._user.tell(
                "This table leaves no room to lower the arms. An idle or hot robot will hold them stiff "
                "over it, so switch its motors off yourself after use."
            )


def _describe_bell(side: str, layout: Layout) -> str:
    x, y = layout.places[side]
    return (
        f"The {side} bell is {cm(layout.heights[side])} high, {cm(x)} ahead "
        f"and {cm(abs(y))} to the {'left' if y > 0 else 'right'}."
    )


def _rounded(metres: float) -> float:
    return round(float(metres), 4)
