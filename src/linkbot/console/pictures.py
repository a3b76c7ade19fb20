"""The page's two pictures. Each is made only when a page asks for it, and only if it would differ."""

from dataclasses import dataclass

import cv2
import numpy as np

from linkbot.backends.sim.camera import Drawing
from linkbot.backends.sim.stage import stage_spec
from linkbot.body.kinematics import Kinematics
from linkbot.console.board import Board
from linkbot.console.viewpoint import SIZE, VIEWS, Viewpoint
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject
from linkbot.vision.view import View

_UNSEEN = 2e-3  # radians or metres
_CAMERA_WIDTH = 480  # pixels, at most
_QUALITY = 82
_GHOST = (1, 0, 1, 1)  # a paint that nothing else has, to find the ghost's pixels by
_GHOST_SHOWN = np.array([0.25, 0.75, 1.0])
_HANDLE = 0.045  # the radius of a hand's ring


@dataclass(frozen=True)
class Mark:
    """A ring over a picture. Lengths are shares of the picture's width, and `y` of its height."""

    label: str
    x: float
    y: float
    radius: float
    hand: str = ""  # the side of the hand that it drags


@dataclass(frozen=True)
class Frame:
    jpeg: bytes
    marks: tuple[Mark, ...]


class RobotPicture:
    """Keep to one thread, which OpenGL ties it to."""

    def __init__(self, board: Board) -> None:
        self._board, self._robot, self._layout = board, board.setup.robot, board.setup.layout
        self._viewpoints = {name: Viewpoint(self._robot, self._layout, name) for name in VIEWS}
        self._stage: tuple[object, Drawing] | None = None
        self._drawn: tuple[object, Floats, Frame] | None = None

    def frame(self) -> Frame:
        board, puppet = self._board, self._board.puppet
        # Only the built-in simulator knows where its objects are. Elsewhere they are drawn as they are seen.
        objects = self._layout.arrange(board.arrangement) if board.simulated else board.objects
        key = [(thing.name, thing.colour) for thing in objects]
        drawing = self._drawing(key, objects)
        posing = puppet is not None and not puppet.playing and board.dialogue.kind == "watching"
        state = self._state(drawing, objects)
        state[: len(board.pose)] = puppet.pose if puppet and posing else board.pose
        imagined = board.imagined_pose
        ghost = imagined is not None and np.round(imagined / _UNSEEN).tolist()
        look = (key, board.view, posing, [] if board.simulated else _rounded(objects), ghost)
        if self._drawn is None or self._drawn[0] != look or np.abs(self._drawn[1] - state).max() > _UNSEEN:
            viewpoint = self._viewpoints[board.view]
            drawing.pose(state)
            spots = {
                side: viewpoint.spot(drawing.data.site(f"{side}_hand").xpos) for side in self._robot.arms
            }
            hands = [
                Mark("drag", float(x), float(y), _HANDLE, side) for side, (x, y) in spots.items() if posing
            ]
            rgb = drawing.draw(viewpoint.camera)
            if imagined is not None:
                rgb = _with_ghost(rgb, drawing, imagined, viewpoint)
            self._drawn = (look, state, Frame(_jpeg(rgb), tuple(hands)))
        return self._drawn[2]

    def close(self) -> None:
        if self._stage:
            self._stage[1].close()
        self._stage = None

    def _drawing(self, key: object, objects: tuple[SceneObject, ...]) -> Drawing:
        if self._stage is None or self._stage[0] != key:
            self.close()
            self._stage = (key, Drawing(stage_spec(self._robot, self._layout, objects), SIZE))
        return self._stage[1]

    def _state(self, drawing: Drawing, objects: tuple[SceneObject, ...]) -> Floats:
        model, world = drawing.model, self._board.world
        if self._board.simulated and world and len(world.angles) == model.nq:
            return world.angles.copy()
        state: Floats = model.qpos0.copy()
        for thing in objects:
            body = model.body(thing.name)
            body.pos[:] = thing.position
            if self._layout.thing.mass:
                state[model.jnt_qposadr[body.jntadr[0]] :][:3] = thing.position
        return state


class CameraPicture:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._kinematics = Kinematics(board.setup.robot, board.setup.layout.table)
        self._made: tuple[object, Frame] | None = None

    def frame(self) -> Frame | None:
        if (picture := self._board.picture) is None:
            return None
        if self._made is None or self._made[0] is not picture:
            rows, columns, _ = picture.rgb.shape
            width = min(columns, _CAMERA_WIDTH)
            height = min(max(1, rows * width // columns), 2 * width)
            view = View(self._kinematics, self._board.pose, (height, width))
            marks = tuple(self._mark(view, thing) for thing in self._board.objects)
            jpeg = _jpeg(cv2.resize(picture.rgb, (width, height), interpolation=cv2.INTER_AREA))
            self._made = (picture, Frame(jpeg, marks))
        return self._made[1]

    def _mark(self, view: View, thing: SceneObject) -> Mark:
        point, (height, width) = np.array(thing.position), view.shape
        x, y = view.pixels(point) / (width, height)
        radius = view.radius_in_pixels(point, 1.45 * self._board.setup.layout.thing.radius) / width
        return Mark(thing.name.replace("_", " "), *np.round([x, y, radius], 3).tolist())


def _with_ghost(real: np.ndarray, drawing: Drawing, pose: Floats, viewpoint: Viewpoint) -> np.ndarray:
    """The robot as it stands, with a see-through copy of the limbs that `pose` would move."""
    model, state, places = drawing.model, drawing.data.qpos.copy(), drawing.data.geom_xpos.copy()
    drawing.pose(np.concatenate([pose, state[len(pose) :]]))
    moved = np.abs(drawing.data.geom_xpos - places).max(axis=1) > _UNSEEN
    paint, materials = model.geom_rgba.copy(), model.geom_matid.copy()
    model.geom_rgba[moved], model.geom_matid[moved] = _GHOST, -1
    ghostly = drawing.draw(viewpoint.camera)
    model.geom_rgba[:], model.geom_matid[:] = paint, materials
    # Only the ghost's own pixels are taken, so that the real arm stays solid where it is.
    red, green, blue = ghostly.astype(int).transpose(2, 0, 1)
    ghost = (np.minimum(red, blue) > 2 * green + 10)[..., None]
    shaded = ghostly[..., 2:] * _GHOST_SHOWN
    return np.where(ghost, 0.3 * real + 0.7 * shaded, real).astype(np.uint8)


def _rounded(objects: tuple[SceneObject, ...]) -> list[list[float]]:
    return [np.round(thing.position, 2).tolist() for thing in objects]


def _jpeg(rgb: np.ndarray) -> bytes:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
