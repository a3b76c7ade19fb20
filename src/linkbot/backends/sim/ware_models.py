"""Builds the simulator's household objects: a mesh turned on a lathe, with a printed pattern round it."""

import math
from typing import Any

import mujoco
import numpy as np

from linkbot.body.skeleton import SURROUNDINGS
from linkbot.body.wares import Ware
from linkbot.values.scene import SceneObject

_GEOM = mujoco.mjtGeom
_DRAWN_ONLY = {"contype": 0, "conaffinity": 0, "mass": 0}
_TEXTURE = 128  # pixels a side
_SIDES = 24
# All kinds draw on these few colours, so that no hue tells an object or a kind.
_PALETTE = np.array(
    [
        [0.93, 0.93, 0.93],
        [0.1, 0.1, 0.12],
        [0.75, 0.17, 0.16],
        [0.9, 0.55, 0.15],
        [0.88, 0.8, 0.25],
        [0.22, 0.55, 0.28],
        [0.25, 0.62, 0.7],
        [0.18, 0.27, 0.62],
        [0.58, 0.3, 0.6],
    ]
)


def add_ware(spec: Any, thing: SceneObject, ware: Ware, mass: float, painted: bool) -> None:
    """It collides as a cylinder or a box, and is turned by an angle that follows from where it is laid."""
    random = np.random.default_rng([ware.seed, 1])
    turn = ware.seed % 360 + 40 * thing.position[1]
    body = spec.worldbody.add_body(
        name=thing.name, pos=thing.position, quat=[math.cos(turn / 2), 0, 0, math.sin(turn / 2)]
    )
    body.add_freejoint()
    corner = random.uniform(0.5, 0.75)
    if ware.kind == "box":
        angles = np.repeat([corner, math.pi - corner, math.pi + corner, -corner, corner], 2)[1:-1]
        around = np.repeat(np.linspace(0, 1, 5), 2)[1:-1]
        size = [ware.radius * math.cos(corner), ware.radius * math.sin(corner), ware.height / 2]
    else:
        around = np.linspace(0, 1, _SIDES + 1)
        angles, size = math.tau * around, [ware.radius, ware.height / 2, 0]
    body.add_geom(
        name=f"{thing.name}#block",
        type=_GEOM.mjGEOM_BOX if ware.kind == "box" else _GEOM.mjGEOM_CYLINDER,
        size=size,
        mass=mass,
        group=3 * painted,  # a group that is not drawn
        contype=SURROUNDINGS,
        conaffinity=SURROUNDINGS,
    )
    if not painted:
        return
    ground, ink, trim = np.clip(random.permutation(_PALETTE)[:3] + random.normal(0, 0.035, (3, 3)), 0.02, 1)
    outline = np.array(_outline(ware.kind, random), float)
    picture = np.where(_pattern(random)[..., None], ink, ground)
    picture[round(0.8 * _TEXTURE) :] = trim if random.random() < 0.6 else ground
    texture = spec.add_texture(
        name=thing.name, type=mujoco.mjtTexture.mjTEXTURE_2D, width=_TEXTURE, height=_TEXTURE, nchannel=3
    )
    texture.data = (255 * picture).astype(np.uint8).tobytes()
    material = spec.add_material(name=thing.name, specular=random.uniform(0, 0.5))
    material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = thing.name
    _add_mesh(spec, thing.name, ware, outline, angles, around)
    body.add_geom(type=_GEOM.mjGEOM_MESH, meshname=thing.name, material=thing.name, **_DRAWN_ONLY)
    if ware.kind == "mug":
        arc, reach = np.linspace(-math.pi / 2, math.pi / 2, 6), random.uniform(0.014, 0.02)
        path = np.c_[0.92 * ware.radius + reach * np.cos(arc), 0 * arc, 0.3 * ware.height * np.sin(arc)]
        for ends in np.hstack([path[:-1], path[1:]]):
            body.add_geom(
                type=_GEOM.mjGEOM_CAPSULE, size=[0.0035, 0, 0], fromto=ends, rgba=[*ground, 1], **_DRAWN_ONLY
            )


def _outline(kind: str, random: np.random.Generator) -> list[tuple[float, float, float]]:
    """From the foot up: shares of the radius, the height and the texture, whose last fifth is plain."""
    foot, waist = random.uniform(0.82, 1), random.uniform(0.5, 0.65)
    match kind:
        case "mug":
            inside = [(0.88, 1, 0.85), (0.88, 0.99, 0.9), (0.85 * foot, 0.1, 0.9), (0, 0.1, 0.9)]
            return [(foot, 0, 0.01), (1, 0.5, 0.4), (1, 0.99, 0.78), (1, 1, 0.82), *inside]
        case "can":
            lid = [(0.9, 1, 0.82), (0.82, 1, 0.85), (0.8, 0.96, 0.9), (0, 0.96, 0.9)]
            return [(0.9, 0, 0.01), (1, 0.05, 0.04), (1, 0.93, 0.78), *lid]
        case "bottle":
            neck = random.uniform(0.33, 0.48)
            cap = [(neck, 0.88, 0.78), (neck + 0.06, 0.885, 0.82), (neck + 0.06, 1, 0.9), (0, 1, 0.9)]
            return [(foot, 0, 0.01), (1, 0.1, 0.08), (1, waist, 0.55), (neck, waist + 0.18, 0.7), *cap]
        case "bowl":
            inside = [(0.93, 1, 0.7), (0.75, 0.5, 0.4), (0.4, 0.15, 0.1), (0.38, 0.15, 0.9), (0, 0.12, 0.9)]
            return [(waist, 0, 0.01), (0.85, 0.45, 0.4), (1, 1, 0.78), *inside]
        case "box":
            return [(1, 0, 0.01), (1, 0.99, 0.78), (1, 1, 0.78), (0.98, 1, 0.9), (0, 1, 0.9)]
    arc = np.linspace(0.4, math.pi - 0.3, 9)
    skin = zip(
        np.sin(arc) * (1 - (1 - foot) * np.cos(arc)), 0.46 - 0.48 * np.cos(arc), arc / 3.7, strict=True
    )
    return [*skin, (0.07, 0.86, 0.78), (0.07, 1, 0.9), (0, 1, 0.9)]


def _pattern(random: np.random.Generator) -> np.ndarray:
    """Where the ink goes: hoops, stripes, spirals, dots, checks, waves, blotches, or a label on one side."""
    up, around = np.mgrid[:_TEXTURE, :_TEXTURE] * math.tau / _TEXTURE
    across, along = random.integers(5, 13) * around, random.uniform(2.5, 6) * up
    waves = zip(random.integers(-7, 8, 12), random.normal(0, 3, 12), random.uniform(0, 7, 12), strict=True)
    blotches = sum(np.sin(a * around + b * up + phase) for a, b, phase in waves) / 3
    fields = [
        np.sin(along),
        np.sin(across),
        np.sin(across + along),
        np.sin(across) + np.sin(along) - 0.6,
        np.sin(across) * np.sin(along) * 3,
        np.sin(along + 1.5 * np.sin(across)),
        blotches,
        np.where((abs(up - 2.5) < 1.2) & (around < 4.5), blotches + 1, -1),
    ]
    return np.asarray(fields[random.integers(len(fields))] > random.uniform(-0.2, 0.5))


def _add_mesh(
    spec: Any, name: str, ware: Ware, outline: np.ndarray, angles: np.ndarray, around: np.ndarray
) -> None:
    radii, heights, along = outline.T[..., None]
    radii = np.maximum(radii, 0.01) * ware.radius
    points = np.broadcast_arrays(
        radii * np.cos(angles), radii * np.sin(angles), (heights - 0.5) * ware.height
    )
    index = np.arange(points[0].size).reshape(points[0].shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], axis=-1)[:, np.diff(angles) != 0].ravel()
    spec.add_mesh(
        name=name,
        uservert=np.stack(points, axis=-1).ravel(),
        userface=faces,
        usertexcoord=np.stack(np.broadcast_arrays(around, along), axis=-1).ravel(),
        userfacetexcoord=faces,
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
    )
