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
from linkbot.values.sensing import Depth, Joints, Picture
from linkbot.vision.colours import find_by_colour
from linkbot.vision.depth import DepthSense
from linkbot.vision.markers import find_by_marker
from linkbot.vision.memory import Memory
from linkbot.vision.view import View

COLOUR_WIDTH = 320  # pixels
_SHORTEST_GAP = 0.09  # seconds; a faster camera's other images are skipped
_BLIND = 2.0


class Watcher(Part):
    writes: tuple[str, ...] = ("scene",)

    def __init__(self, send: Send, robot: Robot, layout: Layout) -> None:
        super().__init__(send)
        self._robot, self._layout = robot, layout
        self._kinematics = Kinematics(robot, layout.table)
        self._poses: deque[Joints] = deque(maxlen=100)
        self._memory = Memory(layout)
        self._depth = DepthSense(layout.thing)
        self._looked_at = -math.inf

    def on_depth(self, depth: Depth, now: float) -> None:
        self._depth.add(depth, now)

    def on_joint_states(self, joints: Joints, now: float) -> None:
        self._poses.append(joints)

    def on_image(self, picture: Picture, now: float) -> None:
        if 0 <= now - self._looked_at < _SHORTEST_GAP:
            return
        self._looked_at = now
        # Some cameras leave the stamp at zero.
        stamp = picture.stamp or now
        self.send("scene", Scene(stamp, self.look(picture.rgb, self.pose_at(stamp), stamp)))

    def look(self, rgb: np.ndarray, pose: Floats, stamp: float = 0.0) -> tuple[SceneObject, ...]:
        """The objects on the table, and those in a hand, which stand on no place."""
        small = resized(rgb, COLOUR_WIDTH)
        view = self.view(small, pose)
        for side, gripper in self._robot.grippers.items():
            centre = self._kinematics.on_hand(pose, side, gripper.centre)
            self._memory.follow_hand(side, centre, self._robot.holds(pose, side))
        seen = list(find_by_colour(small, view, self._layout))
        if self._layout.markers:
            seen += find_by_marker(resized(rgb, self._robot.camera.size[0]), view, self._layout)
        seen = self._with_things(self._depth.refined(seen, view, stamp), rgb, pose)
        return name_objects(self._memory.update(seen, view))

    def view(self, rgb: np.ndarray, pose: Floats) -> View:
        view = View(self._kinematics, pose, (rgb.shape[0], rgb.shape[1]))
        for side, gripper in self._robot.grippers.items():
            if self._robot.holds(pose, side):
                view.hide(
                    self._kinematics.on_hand(pose, side, gripper.centre), 1.2 * self._layout.thing.radius
                )
        return view

    def _with_things(self, seen: list[SceneObject], rgb: np.ndarray, pose: Floats) -> list[SceneObject]:
        """For a watcher that sees more than the layout's own things."""
        return seen

    def fault(self, now: float) -> str:
        return "No camera image arrives on `image`." if now - self._looked_at > _BLIND else ""

    def pose_at(self, stamp: float) -> Floats:
        if not self._poses:
            return self._robot.rest_pose
        nearest = min(self._poses, key=lambda joints: abs(joints.stamp - stamp))
        measured = {
            name: angle
            for name, angle in zip(nearest.names, nearest.angles, strict=False)
            if math.isfinite(angle)
        }
        return np.array([measured.get(joint.name, joint.rest) for joint in self._robot.joints])


def resized(rgb: np.ndarray, width: int) -> np.ndarray:
    height = min(max(1, round(rgb.shape[0] * width / rgb.shape[1])), 4 * width)
    method = cv2.INTER_AREA if width <= rgb.shape[1] else cv2.INTER_LANCZOS4  # keeps a small marker readable
    return cv2.resize(rgb, (width, height), interpolation=method)
