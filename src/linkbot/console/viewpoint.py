"""From where the page looks at the robot, and where a point then is in its picture."""

import math

import mujoco
import numpy as np

from linkbot.backends.sim.window import face_the_robot
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.values.episode import Floats

SIZE = (880, 660)  # larger than it is shown, which smooths edges for less than the renderer would take
# Azimuth and elevation in degrees, as MuJoCo's free camera has them.
VIEWS = {"Front": (196, -16), "Side": (100, -10), "Above": (180, -62)}
_FIELD_OF_VIEW = 45  # degrees from top to bottom: MuJoCo's default
_ROOM = 1.25  # for raised arms


class Viewpoint:
    def __init__(self, robot: Robot, layout: Layout, name: str) -> None:
        self.camera = camera = mujoco.MjvCamera()
        face_the_robot(camera, robot, layout)
        camera.distance *= _ROOM
        camera.azimuth, camera.elevation = VIEWS[name]
        turn, tilt = np.radians(VIEWS[name])
        forward = np.array([np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)])
        right = np.array([np.sin(turn), -np.cos(turn), 0])
        self._eye = camera.lookat - camera.distance * forward
        self._axes = np.array([right, np.cross(forward, right), forward])

    def spot(self, point: Floats) -> Floats:
        """As shares of the picture's width and height, from its top left corner."""
        seen = self._axes @ (point - self._eye)
        scale = 0.5 / math.tan(math.radians(_FIELD_OF_VIEW / 2)) * np.array([SIZE[1] / SIZE[0], 1])
        spot: Floats = 0.5 + scale * seen[:2] / seen[2]
        return spot
