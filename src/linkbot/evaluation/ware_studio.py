"""Films household objects through a robot's camera, on changing tables and under changing light."""

import math
from collections.abc import Iterator, Sequence

import cv2
import mujoco
import numpy as np

from linkbot.backends.sim.camera import Drawing
from linkbot.backends.sim.stage import stage_spec
from linkbot.body.description import load_robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import load_layout
from linkbot.body.wares import KINDS
from linkbot.vision.view import View

# Where objects stand, give or take `_JITTER`: a ring and its middle, from which none hides another.
_RING = [(0.235, 0.075), (0.345, 0.21), *((0.49, y) for y in (0.3, 0.15, 0, -0.13, -0.26))]
SPOTS = np.array([*_RING, (0.345, -0.17), (0.235, -0.075), (0.345, 0)])
_JITTER = 0.012
_TABLES = np.array([[0.8, 0.76, 0.7], [0.72, 0.72, 0.72], [0.68, 0.55, 0.42], [0.55, 0.6, 0.64]])
_AWAY = (-5.0, 0.0)
_NOISE = 2.5  # of 255
_CLIP = 12  # frames


class WareStudio:
    """One table, with a colour and a grain of its own. Objects that a shot leaves out are put away."""

    def __init__(self, names: Sequence[str], random: np.random.Generator) -> None:
        self.robot = load_robot("icub")
        self.layout, self._random = load_layout(self.robot.scene), random
        spec = stage_spec(self.robot, self.layout, [self.layout.laid(name, *_AWAY) for name in names])
        grain = cv2.resize(random.normal(1, random.uniform(0, 0.035), (128, 8)), (256, 256))[..., None]
        colour = _TABLES[random.integers(len(_TABLES))] + random.normal(0, 0.015, 3)
        texture = spec.add_texture(
            name="top", type=mujoco.mjtTexture.mjTEXTURE_2D, width=256, height=256, nchannel=3
        )
        texture.data = np.clip(255 * grain * colour, 0, 255).astype(np.uint8).tobytes()
        spec.add_material(name="top", specular=0.1).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "top"
        spec.geom("table").material, spec.geom("table").rgba = "top", [1, 1, 1, 1]
        self._drawing = Drawing(spec, self.robot.camera.size, shadows=True)
        width, height = self.robot.camera.size
        self.view = View(Kinematics(self.robot, self.layout.table), self.robot.rest_pose, (height, width))
        self._noise = random.normal(0, _NOISE, (height + 64, width, 3)).astype(np.float32)

    def scatter(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """A new x, y and turn for each."""
        random = self._random
        spots = random.permutation(SPOTS) + random.uniform(-_JITTER, _JITTER, SPOTS.shape)
        return {name: np.r_[spots[rank], random.uniform(0, math.tau)] for rank, name in enumerate(names)}

    def shoot(self, poses: dict[str, np.ndarray]) -> np.ndarray:
        """Each shot has a light of its own: direction, share of shadow, brightness and tint."""
        model, random = self._drawing.model, self._random
        state = model.qpos0.copy()
        state[: len(self.robot.joints)] = self.robot.rest_pose
        for name, (x, y, turn) in poses.items():
            at = model.jnt_qposadr[model.body(name).jntadr[0]]
            state[at : at + 2] = x, y
            state[at + 3 : at + 7] = math.cos(turn / 2), 0, 0, math.sin(turn / 2)
        direction = np.r_[random.uniform(-0.6, 0.6, 2), -1]
        model.light_dir[0], model.light_pos[0] = direction / np.linalg.norm(direction), -1.5 * direction
        model.light_diffuse[0] = random.uniform(0.15, 0.5)
        self._drawing.pose(state)
        gain = (random.uniform(0.55, 1.1) * np.exp(random.uniform(-0.12, 0.12, 3))).astype(np.float32)
        image = cv2.GaussianBlur(self._drawing.draw(), (0, 0), 0.7) * gain
        image += self._noise[random.integers(64) :][: len(image)]
        return np.asarray(np.clip(image, 0, 255), np.uint8)

    def close(self) -> None:
        self._drawing.close()


def simulated_videos(
    count: int, seed: int, kinds: Sequence[str] = tuple(KINDS)
) -> Iterator[Iterator[tuple[np.ndarray, View]]]:
    """Clips of objects that turn and slide, with no word of what they are. Their numbers start at 100000."""
    random = np.random.default_rng(seed)

    def clip() -> Iterator[tuple[np.ndarray, View]]:
        numbers = 100000 + random.choice(900000, len(SPOTS), replace=False)
        names = [f"{random.choice(kinds)}{number}" for number in numbers]
        studio = WareStudio(names, random)
        turns, spins = random.uniform(0, math.tau, len(names)), random.uniform(0.3, 0.7, len(names))
        ranks = np.arange(len(SPOTS) - 1)
        for frame in range(_CLIP):
            # They travel round the ring, so that each is seen from near and far.
            ring = [np.interp(ranks + frame / 3, ranks, axis, period=len(ranks)) for axis in SPOTS[:-1].T]
            poses = np.c_[np.vstack([np.transpose(ring), SPOTS[-1]]), turns + spins * frame]
            yield studio.shoot(dict(zip(names, poses, strict=True))), studio.view
        studio.close()

    return (clip() for _ in range(count))
