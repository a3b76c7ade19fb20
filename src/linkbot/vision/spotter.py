"""Vision on the field: the scene is the spatial network's estimate of where the goal is."""

import cv2
import numpy as np

from linkbot.body import field
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.motion.imagery.spatial import SENSED_JOINTS, Locator, in_view
from linkbot.values.episode import Floats
from linkbot.values.part import Send
from linkbot.values.scene import SceneObject
from linkbot.vision.watcher import Watcher

_HUE_TOLERANCE, _LEAST_SATURATION = 20, 0.6


class Spotter(Watcher):
    """The goal has a colour while it is in view, and none while it is only remembered."""

    def __init__(self, send: Send, robot: Robot, layout: Layout, locator: Locator) -> None:
        super().__init__(send, robot, layout)
        self._locator, self._sensed = locator, robot.columns(SENSED_JOINTS)
        self._height = layout.table.height + field.GOAL_HEIGHT / 2

    def look(self, rgb: np.ndarray, pose: Floats, stamp: float = 0.0) -> tuple[SceneObject, ...]:
        edges = goal_edges(rgb)
        polar = self._locator.look(edges, pose[self._sensed])
        if polar is None:
            return ()
        x, y = field.to_ground(polar).tolist()
        return (SceneObject(field.GOAL, "blue" * bool(in_view(edges)), field.GOAL_HUE, (x, y, self._height)),)


def goal_edges(rgb: np.ndarray) -> Floats:
    """Where the goal's colour begins and ends on the horizon, from -1 to 1; zeros if it is not there."""
    horizon = rgb[len(rgb) // 2][None].astype(np.float32)
    hue, saturation, _ = cv2.cvtColor(horizon, cv2.COLOR_RGB2HSV)[0].T
    near = np.abs(hue - field.GOAL_HUE) < _HUE_TOLERANCE
    columns = np.flatnonzero(near & (saturation > _LEAST_SATURATION))
    return 2 * np.array([columns[0], columns[-1] + 1]) / len(hue) - 1 if len(columns) else np.zeros(2)
