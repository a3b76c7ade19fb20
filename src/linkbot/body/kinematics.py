"""Where a robot's hands, camera and limbs are in a pose."""

from typing import Any

import mujoco
import numpy as np

from linkbot.body.description import Robot
from linkbot.body.layout import Table
from linkbot.body.skeleton import CAMERA, part_name, robot_spec
from linkbot.values.episode import Floats
from linkbot.values.scene import Point


class Kinematics:
    """Poses hold every joint of the robot, in the order of its description."""

    def __init__(self, robot: Robot, table: Table, spec: Any = None) -> None:
        """`spec` is a `robot_spec` to which the caller has added solids."""
        self.robot = robot
        # Margins make MuJoCo report parts that are near, and not only those that touch.
        spec = spec or robot_spec(robot, table)
        for geom in spec.geoms:
            geom.margin = robot.limits.clearance
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self._parts = [part_name(self.model, geom) for geom in range(self.model.ngeom)]

    def place(self, pose: Floats) -> None:
        self.data.qpos[:] = pose
        mujoco.mj_kinematics(self.model, self.data)

    def hand(self, pose: Floats, side: str) -> tuple[Floats, Floats]:
        """The hand's position, and the direction in which it points."""
        self.place(pose)
        site = self.data.site(f"{side}_hand")
        return site.xpos.copy(), site.xmat.reshape(3, 3) @ self.robot.arms[side].pointing

    def on_hand(self, pose: Floats, side: str, point: Point) -> Floats:
        """Where a point that is given in the frame of the arm's last joint is."""
        self.place(pose)
        link = self.data.body(self.robot.arms[side].joints[-1])
        position: Floats = link.xpos + link.xmat.reshape(3, 3) @ point
        return position

    def camera(self, pose: Floats) -> tuple[Floats, Floats]:
        """The camera's position, and its optical axes as columns: right, down, forward."""
        self.place(pose)
        mujoco.mj_comPos(self.model, self.data)
        mujoco.mj_camlight(self.model, self.data)
        camera = self.data.camera(CAMERA)
        return camera.xpos.copy(), camera.xmat.reshape(3, 3) * np.array([1, -1, -1])

    def intrusions(self, pose: Floats) -> dict[tuple[str, str], float]:
        """The pairs of parts that are nearer than the robot's clearance, each with its gap."""
        self.place(pose)
        mujoco.mj_collision(self.model, self.data)
        gaps: dict[tuple[str, str], float] = {}
        if self.data.ncon:
            contacts = self.data.contact
            for geoms, gap in zip(contacts.geom.tolist(), contacts.dist.tolist(), strict=True):
                if gap < self.robot.limits.clearance:
                    first, second = sorted(self._parts[geom] for geom in geoms)
                    gaps[first, second] = min(gap, gaps.get((first, second), np.inf))
        return gaps
