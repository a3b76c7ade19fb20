"""The geometry of one camera image: which point each pixel shows, and where the robot hides the table."""

import itertools
import math

import cv2
import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Table, Thing
from linkbot.values.episode import Floats

_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
_DISC = np.array(
    [spot for spot in itertools.product(np.linspace(-1, 1, 15), repeat=2) if math.hypot(*spot) <= 1]
)
_CYLINDER = np.array([(math.cos(a), math.sin(a), z) for a in np.arange(24) * math.tau / 24 for z in (-1, 1)])
_NEAREST = 0.01  # metres in front of the lens
_ARM_MARGIN = 0.006  # metres, for the arm's travel between the image and the joint reading


class View:
    def __init__(self, kinematics: Kinematics, pose: Floats, shape: tuple[int, int]) -> None:
        self.shape = shape
        self.origin, self.axes = kinematics.camera(pose)
        self.focal = kinematics.robot.camera.focal_length(shape[1])
        self.centre = (np.array(shape[::-1]) - 1) / 2
        self.arms = self._arm_mask(kinematics)

    def pixels(self, points: Floats) -> Floats:
        seen = (points - self.origin) @ self.axes
        return self.centre + self.focal * seen[..., :2] / np.maximum(seen[..., 2:], _NEAREST)

    def point_at_height(self, pixel: Floats, height: float) -> Floats | None:
        """Where the pixel's ray comes down to this height."""
        ray = self.axes @ np.append((pixel - self.centre) / self.focal, 1)
        distance = (height - self.origin[2]) / ray[2] if ray[2] else 0
        return self.origin + ray * distance if distance > 0 else None

    def radius_in_pixels(self, point: Floats, radius: float) -> float:
        return self.focal * radius / max(float((point - self.origin) @ self.axes[:, 2]), _NEAREST)

    def hide(self, point: Floats, radius: float) -> None:
        """Count a ball, such as an object in a hand, as part of the arms."""
        self.arms |= self._fill((point + radius * _CORNERS)[None])

    def table_mask(self, table: Table) -> np.ndarray:
        corners = itertools.product(
            (table.near, table.far), (-table.half_width, table.half_width), [table.height]
        )
        return self._fill(np.array([list(corners)]))

    def hidden_share(self, point: Floats, radius: float) -> float:
        """How much of a ball at this point the arms cover, or the image leaves out."""
        spots = np.rint(self.pixels(point) + _DISC * self.radius_in_pixels(point, radius)).astype(int)
        columns, rows = spots[((spots >= 0) & (spots < self.shape[::-1])).all(axis=1)].T
        return 1 - np.count_nonzero(~self.arms[rows, columns]) / len(spots)

    def outline(self, point: Floats, thing: Thing) -> np.ndarray:
        """The hull of the pixels that an upright cylinder covers, with its middle at this point."""
        corners = point + _CYLINDER * [thing.radius, thing.radius, thing.height / 2]
        return cv2.convexHull(self.pixels(corners).astype(np.float32))

    def _arm_mask(self, kinematics: Kinematics) -> np.ndarray:
        model, data = kinematics.model, kinematics.data
        robot = kinematics.robot
        joints = list(robot.arm_joints)
        joints += [joint for gripper in robot.grippers.values() for joint in gripper.joints]
        links = [model.body(joint).id for joint in joints]
        geoms = np.flatnonzero(np.isin(model.body_weldid[model.geom_bodyid], links))
        middle, half = model.geom_aabb[geoms, None, :3], model.geom_aabb[geoms, None, 3:] + _ARM_MARGIN
        turns = data.geom_xmat[geoms].reshape(-1, 3, 3).transpose(0, 2, 1)
        return self._fill((middle + half * _CORNERS) @ turns + data.geom_xpos[geoms, None])

    def _fill(self, solids: Floats) -> np.ndarray:
        """The pixels covered by convex solids, each given by its corners."""
        mask = np.zeros(self.shape, np.uint8)
        in_front = ((solids - self.origin) @ self.axes[:, 2]).max(axis=1) > _NEAREST
        for outline in self.pixels(solids[in_front]).astype(np.int32):
            cv2.fillConvexPoly(mask, cv2.convexHull(outline), (1,))
        return mask > 0
