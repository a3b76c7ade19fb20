"""The two ways in which a stick's axes become the arms' next pose. Each lasts from a press to its release."""

import numpy as np

from linkbot.body.steering import JOG_SPEED, Steering
from linkbot.cores.stick.handset import Handset
from linkbot.motion.stick.model import StickModel
from linkbot.values.episode import Floats, pose_gap
from linkbot.values.errors import RefusalError
from linkbot.values.stick import DEAD_ZONE, PERIOD

_EASING = PERIOD / 0.1  # the hand takes about 0.1 s to reach its speed
_APPROACH_STEP = 0.4 * PERIOD  # radians
_OFF_CENTRE = "Please let the stick go to its centre, and press the button again."


class Jogging:
    def __init__(self, steering: Steering, handset: Handset, side: str) -> None:
        if handset.jog.any():
            raise RefusalError(_OFF_CENTRE)
        self._steering, self._handset, self._side = steering, handset, side
        self._velocity = np.zeros(3)

    def step(self, pose: Floats, measured: Floats) -> Floats:
        self._velocity += _EASING * (JOG_SPEED * self._handset.jog - self._velocity)
        return self._steering.jog(pose, measured, self._side, self._velocity)


class Gesturing:
    def __init__(self, steering: Steering, handset: Handset, model: StickModel) -> None:
        if len(handset.axes) != len(model.neutral):
            raise RefusalError('I learned your gestures on another stick. Say "forget my gestures".')
        if np.abs(model.centred(handset.axes)).max() > DEAD_ZONE:
            raise RefusalError(_OFF_CENTRE)
        self._steering, self._handset, self._model = steering, handset, model
        self._columns = steering.robot.columns(model.joints)
        self._run = model.start()
        self._caught_up = False

    def step(self, pose: Floats, measured: Floats) -> Floats:
        model, wanted, grips = self._model, pose.copy(), self._steering.robot.gripper_columns
        wanted[self._columns] = model.rest_pose + model.step(self._run, self._handset.axes)
        wanted[grips] = pose[grips]
        # Arms that were left elsewhere come slowly, since the user did not ask for that part of the way.
        gap = pose_gap(wanted, pose)
        self._caught_up |= gap <= 3 * _APPROACH_STEP
        if not self._caught_up:
            wanted = pose + (wanted - pose) * _APPROACH_STEP / gap
        return self._steering.follow(pose, measured, wanted)
