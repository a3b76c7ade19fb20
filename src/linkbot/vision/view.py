"""The geometry of one camera image: which point each pixel shows, and where the robot hides the table."""

import itertools

import cv2
import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Table
from linkbot.values.episode import Floats

_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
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
        return float(self.focal * radius / max((point - self.origin) @ self.axes[:, 2], _NEAREST))

    def table_mask(self, table: Table) -> np.ndarray:
        corners = itertools.product(
            (table.near, table.far), (-table.half_width, table.half_width), [table.height]
        )
        return self._fill(np.array([list(corners)]))

    def hidden_share(self, point: Floats, radius: float) -> float:
        """How much of a ball at this point the arms cover."""
        disc = np.zeros(self.shape, np.uint8)
        cv2.circle(
            disc,
            self.pixels(point).astype(int).tolist(),
            round(self.radius_in_pixels(point, radius)),
            (1,),
            -1,
        )
        return float(self.arms[disc > 0].mean()) if disc.any() else 0.0

    def _arm_mask(self, kinematics: Kinematics) -> np.ndarray:
        model, data = kinematics.model, kinematics.data
        links = [model.body(joint).id for arm in kinematics.robot.arms.values() for joint in arm.joints]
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
