"""Measures iCub's table without its arms: typed lengths place the sheet, whose markers fit the camera."""

import numpy as np
from msgspec.structs import replace

from linkbot.body.description import Robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Layout
from linkbot.body.skills import Skills
from linkbot.calibration.camera import fit_camera
from linkbot.calibration.colours import measure_colours
from linkbot.calibration.remote import Remote, head_joints
from linkbot.calibration.sheet import marker_corners
from linkbot.calibration.user import MeasurementError, User, cm, until_sound
from linkbot.storage.calibration import Calibration
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Predicate
from linkbot.values.situation import Situation
from linkbot.vision.markers import read_markers
from linkbot.vision.watcher import resized

_FEWEST_MARKERS = 6
_LARGEST_ERROR = 2.5  # pixels; at the sheet, about 3 mm
_LARGEST_CHANGE = 0.15  # metres from the usual table
_OVERHANG = 0.01  # between a block and the table's edge


class BlockTable:
    def __init__(self, remote: Remote, user: User, usual: Layout) -> None:
        self._remote, self._user, self._robot, self._usual = remote, user, remote.robot, usual

    def measure(self) -> Calibration:
        user, robot = self._user, self._robot
        user.tell("Step 1 of 3: the head turns to the table, and eyes and fingers settle. The arms stay.")
        rest = {joint.name: joint.rest for joint in robot.joints if joint.name in head_joints(robot)}
        until_sound(user, lambda: self._remote.turn_head(rest))
        user.tell("Step 2 of 3: the table and the camera.")
        calibration = until_sound(user, self._table, self._describe)
        user.tell("Step 3 of 3: the colours.")
        if not user.agrees("Will you use coloured blocks?", True):
            return calibration
        user.wait("Take the sheet away, and stand one block of each colour in a row before the robot.")
        layout = calibration.layout
        return replace(
            calibration,
            layout=measure_colours(
                self._remote, user, calibration.fitted(robot), layout, tuple(layout.colours)
            ),
        )

    def _table(self) -> Calibration:
        user, robot = self._user, self._robot
        user.wait(
            "Set the table square to the robot. Lay the sheet of `linkbot calibrate --robot icub --sheet "
            "sheet.pdf` flat on it: its edge line on the table's edge, and its arrow at the robot's middle."
        )
        layout = self._typed_layout()
        rgb, pose = self._remote.look()
        rgb, corners = resized(rgb, robot.camera.size[0]), marker_corners(layout.table)
        seen = [(corners[number], pixels) for number, pixels in read_markers(rgb) if number in corners]
        if len(seen) < _FEWEST_MARKERS:
            raise MeasurementError(
                f"The camera reads {len(seen)} of the sheet's {len(corners)} markers, and needs "
                f"{_FEWEST_MARKERS}. Nothing may hide them, or shine on them."
            )
        points, pixels = (np.concatenate(column) for column in zip(*seen, strict=True))
        fit = fit_camera(robot, layout.table, pose, (rgb.shape[0], rgb.shape[1]), points, pixels)
        if fit is None or fit[1] > _LARGEST_ERROR:
            raise MeasurementError(
                "The camera does not see the sheet where your lengths put it. Measure them again, and check "
                "that the sheet lies flat, straight and centred, and that its ruler is 10 cm long."
            )
        _rehearse(fit[0], layout)
        return Calibration(layout, {}, camera=fit[0].camera)

    def _typed_layout(self) -> Layout:
        """The shoulder is the mark, since it is the arms that must find the table."""
        usual, kinematics = self._usual, Kinematics(self._robot, self._usual.table)
        kinematics.place(self._remote.feel().mean(axis=0))
        x, _, z = kinematics.data.body(self._robot.arms["left"].joints[1]).xpos.tolist()
        height = z - self._user.length(
            "How far is the table top below the middle of the left shoulder joint?"
        )
        near = x + self._user.length("How far is the table's edge in front of that joint, measured level?")
        if max(abs(height - usual.table.height), abs(near - usual.table.near)) > _LARGEST_CHANGE:
            raise MeasurementError(
                f"That is far from a table that the robot can work at: about {cm(z - usual.table.height)} "
                f"below the joint, and {cm(usual.table.near - x)} in front of it."
            )
        assert usual.row
        nearest = max(usual.row.depth[0], near + usual.thing.radius + _OVERHANG)
        return replace(
            usual,
            table=replace(usual.table, height=round(height, 4), near=round(near, 4)),
            row=replace(usual.row, depth=(round(nearest, 4), usual.row.depth[1])),
        )

    def _describe(self, calibration: Calibration) -> str:
        table = calibration.layout.table
        return f"The table is {cm(-table.height)} below the waist, and begins {cm(table.near)} ahead of it."


def _rehearse(robot: Robot, layout: Layout) -> None:
    """Every skill at every place, through the guard."""
    advice = "Bring the table nearer to the height and distance that the sheet gives."
    if Kinematics(robot, layout.table).intrusions(robot.rest_pose):
        raise MeasurementError(f"The robot would touch this table at rest. {advice}")
    skills, name = Skills(robot, layout), next(iter(layout.colours))
    for place, spot in layout.places.items():
        situation = Situation(robot.rest_pose, (layout.standing(name, *spot),))
        for skill in skills.names:
            try:
                skills.plan(Predicate(skill, (name, place) if skill == "put" else (name,)), situation)
            except RefusalError as refusal:
                raise MeasurementError(
                    f"The place '{place}' is out of reach for '{skill}': \"{refusal}\" {advice}"
                ) from refusal
