"""Feels a hand that comes down meet something: by its force sensor, or else by its joints' tracking error."""

import numpy as np

from linkbot.body.skills.route import UP, Workshop
from linkbot.cores.feedback.trace import Trace
from linkbot.values.episode import Floats, Motion

_TARED = 8  # readings
_FORCE = 1.0  # newtons upwards
_SIGMAS = 6  # of a sensor's noise, where that is more
_LAGS = np.arange(0, 0.31, 0.01)  # seconds by which a robot may follow its commands
_LAG_ERROR = 0.02  # seconds
_HELD_UP = 0.001  # metres by which the hand stays higher than it was sent
_BENT = 0.02  # radians by which a finger gives way


class Touch:
    """A hand without any feels nothing."""

    def contact(self) -> Floats | None:
        """The level way from between the fingertips to where the hand is pushed up; None if it is free."""
        return None


class ByForce(Touch):
    """Built as the hand starts down: what the sensor reads then is its offset and the hand's weight."""

    def __init__(self, shop: Workshop, side: str, measured: Trace, wrenches: Trace) -> None:
        self._shop, self._side, self._measured, self._wrenches = shop, side, measured, wrenches
        still = wrenches.last(_TARED)
        self._offset = still.mean(axis=0)
        self._least = max(_FORCE, _SIGMAS * float(still[:, :3].std(axis=0).max()))

    def contact(self) -> Floats | None:
        shop, pose = self._shop, self._measured.values[-1]
        centre = shop.kinematics.on_hand(pose, self._side, shop.robot.grippers[self._side].centre)
        wrist = shop.kinematics.data.body(shop.robot.arms[self._side].joints[-1])
        force, torque = (self._wrenches.values[-1] - self._offset).reshape(2, 3) @ wrist.xmat.reshape(3, 3).T
        if force[2] < self._least:
            return None
        # The force's line of action, at the height of the fingertips.
        nearest = wrist.xpos + np.cross(force, torque) / (force @ force) - centre
        way: Floats = nearest - force * nearest[2] / force[2]
        return way


class ByTracking(Touch):
    """Built as the hand starts down. The way there shows how late and how far off the joints follow."""

    def __init__(self, shop: Workshop, side: str, measured: Trace, commanded: Trace) -> None:
        self._shop, self._side, self._measured, self._commanded = shop, side, measured, commanded
        stamps, poses = np.array(measured.stamps)[::3], np.array(measured.values)[::3]
        body = np.delete(np.arange(poses.shape[1]), shop.robot.gripper_columns)
        sent = Motion((), np.array(commanded.stamps), np.array(commanded.values)[:, body])
        errors = poses[:, body] - sent.at(stamps - _LAGS[:, None])
        self._lag = float(_LAGS[errors.var(axis=1).sum(axis=1).argmin()])
        recent = list(measured.stamps)[-3:]
        self._offset = np.mean(
            [measured.at(time) - commanded.at(time - self._lag) for time in recent], axis=0
        )
        self._pressed = False

    def contact(self) -> Floats | None:
        shop, side, pose = self._shop, self._side, self._measured.values[-1]
        gripper = shop.robot.grippers[side]
        due = self._commanded.at(self._measured.stamp - self._lag - _LAG_ERROR) + self._offset
        centre, expected = (shop.kinematics.on_hand(each, side, gripper.centre) for each in (pose, due))
        bent = np.abs(pose - due)[shop.fingers[side]]
        # One reading alone may be a late tick.
        pressed, self._pressed = self._pressed, centre[2] - expected[2] > _HELD_UP or bent.max() > _BENT
        if not (pressed and self._pressed):
            return None
        way: Floats = (
            bent @ [shop.digit(pose, joint) - centre for joint in gripper.joints] / max(bent.sum(), _BENT)
        )
        return way - UP * way[2]
