"""Where a robot's hands, camera and limbs are in a pose."""

import mujoco
import numpy as np

from linkbot.body.description import Robot
from linkbot.body.layout import Table
from linkbot.body.skeleton import CAMERA, part_name, robot_spec
from linkbot.values.episode import Floats


class Kinematics:
    """Poses hold every joint of the robot, in the order of its description."""

    def __init__(self, robot: Robot, table: Table) -> None:
        self.robot = robot
        # Margins make MuJoCo report parts that are near, and not only those that touch.
        spec = robot_spec(robot, table)
        for geom in spec.geoms:
            geom.margin = robot.limits.clearance
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)

    def place(self, pose: Floats) -> None:
        self.data.qpos[:] = pose
        mujoco.mj_kinematics(self.model, self.data)

    def hand(self, pose: Floats, side: str) -> tuple[Floats, Floats]:
        """The hand's position, and the direction in which it points."""
        self.place(pose)
        site = self.data.site(f"{side}_hand")
        return site.xpos.copy(), site.xmat.reshape(3, 3) @ self.robot.arms[side].pointing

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
        for contact in self.data.contact:
            if contact.dist < self.robot.limits.clearance:
                first, second = sorted(part_name(self.model, geom) for geom in contact.geom)
                gaps[first, second] = min(contact.dist, gaps.get((first, second), np.inf))
        return gaps
