"""A video of a simulated run, drawn after it has ended, with the conversation as captions."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import mujoco
import numpy as np
from tqdm import tqdm

from linkbot.backends.sim.camera import Drawing
from linkbot.backends.sim.stage import stage_spec
from linkbot.backends.sim.window import face_the_robot
from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Joints

_SIZE = (800, 480)
_INSET = (200, 150)
_RATE = 12
_STILL = 1e-3  # radians or metres; shadows are slow to draw, so a still frame is used again
_FONT = cv2.FONT_HERSHEY_DUPLEX


class Film:
    def __init__(self, robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> None:
        self._drawing = Drawing(stage_spec(robot, layout, objects), _SIZE, fine=True)
        self._own_view = Drawing(stage_spec(robot, layout, objects), _INSET)
        self._camera = mujoco.MjvCamera()
        face_the_robot(self._camera, robot, layout)

    def frame(self, state: np.ndarray, caption: str) -> np.ndarray:
        """RGB, with the robot's own view in a corner."""
        self._drawing.pose(state)
        image = self._drawing.draw(self._camera)
        width, height = _SIZE
        self._own_view.pose(state)
        image[12 : 12 + _INSET[1], 12 : 12 + _INSET[0]] = self._own_view.draw()
        cv2.putText(image, "camera", (18, 30), _FONT, 0.5, (30, 30, 30), 1, cv2.LINE_AA)
        if caption:
            image[-48:] //= 4
            scale = min(0.75, (width - 32) / cv2.getTextSize(caption, _FONT, 1, 1)[0][0])
            cv2.putText(image, caption, (16, height - 16), _FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)
        return image

    def save(self, file: Path, states: Sequence[Joints], captions: Sequence[tuple[float, str]]) -> None:
        video = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"vp09"), _RATE, _SIZE)
        if not video.isOpened():
            raise LinkbotError(f"Cannot write {file}; name an .mp4 file in a folder that exists.")
        world = Motion(
            (), np.array([state.stamp for state in states]), np.array([state.angles for state in states])
        )
        times = np.arange(world.times[0], world.times[-1], 1 / _RATE)
        drawn = None
        for time, state in zip(tqdm(times, "Drawing the video", disable=None), world.at(times), strict=True):
            caption = next((text for since, text in reversed(captions) if since <= time), "")
            if drawn is None or caption != drawn[0] or np.abs(state - drawn[1]).max() > _STILL:
                drawn = caption, state, cv2.cvtColor(self.frame(state, caption), cv2.COLOR_RGB2BGR)
            video.write(drawn[2])
        video.release()

    def close(self) -> None:
        self._drawing.close()
        self._own_view.close()
