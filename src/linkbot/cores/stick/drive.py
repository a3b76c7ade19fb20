"""Streams a stick's steps to the bridge, as one motion for each press of the dead-man button."""

import uuid

import numpy as np

from linkbot.body.description import Robot
from linkbot.cores.stick.modes import Gesturing, Jogging
from linkbot.values.episode import Floats, Motion
from linkbot.values.part import Send
from linkbot.values.sensing import JointTarget
from linkbot.values.stick import PERIOD


class Drive:
    """No target reaches further than one step, so a stick node that dies leaves the arms holding."""

    def __init__(self, send: Send, robot: Robot, mode: Jogging | Gesturing, pose: Floats) -> None:
        self._send, self._mode, self.pose = send, mode, pose
        self.owner = f"stick/{uuid.uuid4().hex[:8]}"
        # The bridge keeps the joints that a target leaves out, and so the grip.
        self._columns = np.setdiff1d(range(len(pose)), robot.gripper_columns)
        self._names = tuple(robot.joint_names[column] for column in self._columns)
        self._began = False

    def step(self, measured: Floats, now: float) -> None:
        before, self.pose = self.pose, self._mode.step(self.pose, measured)
        self._began = True
        self._aim([before, self.pose], now, final=False)

    def end(self, now: float) -> None:
        if self._began:
            self._aim([self.pose], now, final=True)

    def _aim(self, poses: list[Floats], now: float, final: bool) -> None:
        motion = Motion(self._names, PERIOD * np.arange(len(poses)), np.array(poses)[:, self._columns])
        self._send("joint_target", JointTarget(now, 0, self.owner, motion, final))
