"""What the robot's sensors have told of late. Nothing here comes from a simulator's state."""

import numpy as np

from linkbot.body.kinematics import Kinematics
from linkbot.body.skills.route import Workshop
from linkbot.cores.feedback.contact import FRESH, ByForce, ByTracking
from linkbot.cores.feedback.sight import Sight
from linkbot.cores.feedback.trace import Trace
from linkbot.values.sensing import Wrench


class Senses:
    def __init__(self, kinematics: Kinematics) -> None:
        self.measured, self.commanded = Trace(), Trace()
        self.sight = Sight(kinematics, self.measured)
        self._wrenches = {"left": Trace(), "right": Trace()}

    def feel(self, side: str, wrench: Wrench, now: float) -> None:
        self._wrenches[side].add(now, np.concatenate([wrench.force, wrench.torque]))

    def touch(self, shop: Workshop, side: str, now: float) -> ByForce | ByTracking:
        """The best sense of touch that this hand has, set to zero now."""
        if now - self._wrenches[side].stamp < FRESH:
            return ByForce(shop, side, self.measured, self._wrenches[side])
        return ByTracking(shop, side, self.measured, self.commanded)
