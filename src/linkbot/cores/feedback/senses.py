"""What the robot's sensors have told of late. Nothing here comes from a simulator's state."""

import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.body.skills.route import Workshop
from linkbot.cores.feedback.contact import ByForce, ByTracking, Touch
from linkbot.cores.feedback.sight import Sight
from linkbot.cores.feedback.trace import Trace
from linkbot.values.sensing import Wrench

_FRESH = 0.2  # seconds for which a force or a command is current


class Senses:
    def __init__(self, kinematics: Kinematics) -> None:
        self.measured, self.commanded = Trace(), Trace()
        self.sight = Sight(kinematics, self.measured)
        self._wrenches = {"left": Trace(), "right": Trace()}

    def feel(self, side: str, wrench: Wrench) -> None:
        """A sensor's own clock may be any, so its reading is taken to be as old as the joints'."""
        self._wrenches[side].add(self.measured.stamp, np.concatenate([wrench.force, wrench.torque]))

    def touch(self, shop: Workshop, side: str) -> Touch:
        """The best sense of touch that this hand has, set to zero now."""
        if self.measured.stamp - self._wrenches[side].stamp < _FRESH:
            return ByForce(shop, side, self.measured, self._wrenches[side])
        if self.measured.stamp - self.commanded.stamp < _FRESH:
            return ByTracking(shop, side, self.measured, self.commanded)
        return Touch()
