"""Turns camera images into scenes, and remembers what the robot's own arms hide."""

import math
from collections import deque

import cv2
import numpy as np

from linkbot.body.description import Robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Layout
from linkbot.values.episode import Floats
from linkbot.values.part import Part, Send
from linkbot.values.scene import Scene, SceneObject, name_objects
from linkbot.values.sensing import Joints, Picture
from linkbot.vision.colours import find_by_colour
from linkbot.vision.view import View

# With more than this share of it behind an arm, an object is remembered rather than measured.
_HIDDEN = 0.1
_SHORTEST_GAP = 0.09  # seconds; a faster camera's other images are skipped
_BLIND = 2.0


class Watcher(Part):
    writes = ("scene",)

    def __init__(self, send: Send, robot: Robot, layout: Layout) -> None:
        super().__init__(send)
        self._robot, self._layout = robot, layout
        self._kinematics = Kinematics(robot, layout.table)
        self._poses: deque[Joints] = deque(maxlen=100)
        self._known: list[SceneObject] = []
        self._looked_at = -math.inf

    def on_joint_states(self, joints: Joints, now: float) -> None:
        self._poses.append(joints)

    def on_image(self, picture: Picture, now: float) -> None:
        if 0 <= now - self._looked_at < _SHORTEST_GAP:
            return
        self._looked_at = now
        # Some cameras leave the stamp at zero.
        stamp = picture.stamp or now
        self.send("scene", Scene(stamp, self.look(picture.rgb, self._pose_at(stamp))))

    def look(self, rgb: np.ndarray, pose: Floats) -> tuple[SceneObject, ...]:
        width = self._robot.camera.size[0]
        height = min(max(1, round(rgb.shape[0] * width / rgb.shape[1])), 4 * width)
        rgb = cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA)
        view = View(self._kinematics, pose, (height, width))
        radius = self._layout.thing.radius
        remembered = [
            thing for thing in self._known if view.hidden_share(np.array(thing.position), radius) > _HIDDEN
        ]
        self._known = remembered + [
            thing
            for thing in find_by_colour(rgb, view, self._layout)
            if all(math.dist(thing.position, old.position) > 1.5 * radius for old in remembered)
        ]
        return name_objects(self._known)

    def fault(self, now: float) -> str:
        return "No camera image arrives on `image`." if now - self._looked_at > _BLIND else ""

    def _pose_at(self, stamp: float) -> Floats:
        if not self._poses:
            return self._robot.rest_pose
        nearest = min(self._poses, key=lambda joints: abs(joints.stamp - stamp))
        measured = {
            name: angle
            for name, angle in zip(nearest.names, nearest.angles, strict=False)
            if math.isfinite(angle)
        }
        return np.array([measured.get(joint.name, joint.rest) for joint in self._robot.joints])
