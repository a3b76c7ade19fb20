"""Turns NAO's head to the bells, and fits its camera so that it sees them where the hands felt them."""

import math

import numpy as np
from msgspec.structs import replace

from linkbot.body.description import Robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import Layout
from linkbot.calibration.camera import aim_head, fit_camera
from linkbot.calibration.colours import placed_things
from linkbot.calibration.remote import Remote
from linkbot.calibration.user import MeasurementError, PlacementError, cm
from linkbot.storage.calibration import Calibration
from linkbot.values.episode import Floats
from linkbot.vision.colours import Patch, compact_patches
from linkbot.vision.memory import HIDDEN
from linkbot.vision.view import View
from linkbot.vision.watcher import COLOUR_WIDTH, resized

_RADII = (0.012, 0.06)  # metres
_SEEN_NEAR = 0.05  # metres from where a bell was felt, before the camera is fitted
_UNLIKE = 1.4  # the ratio of two bells' widths beyond which vision takes one for clutter
_GOOD_AIM = 0.05  # radians
_LEEWAY = 0.03  # of a bell, between what is hidden now and what vision would mind


def fit_view(remote: Remote, layout: Layout) -> Calibration:
    """The layout gains the bells' width."""
    robot, aim = remote.robot, aim_head(remote.robot, layout)
    calibration, radii = _look(remote, layout, aim)
    better = aim_head(calibration.fitted(robot), calibration.layout)
    if max(abs(better[name] - aim[name]) for name in aim) > _GOOD_AIM or _cut_off(robot, calibration):
        calibration, radii = _look(remote, layout, better)
    _check_in_view(robot, calibration)
    if max(radii) > _UNLIKE * min(radii) or min(radii) < _RADII[0] or max(radii) > _RADII[1]:
        raise MeasurementError(
            f"The bells look {cm(2 * radii[0])} and {cm(2 * radii[1])} wide. They must be alike in size, "
            "and nothing may hide them."
        )
    found = {thing.place for thing in placed_things(remote, calibration.fitted(robot), calibration.layout)}
    if missing := [side for side in layout.places if side not in found]:
        raise MeasurementError(f"The camera lost the {missing[0]} bell; keep hands and shadows away.")
    return calibration


def _look(remote: Remote, layout: Layout, aim: dict[str, float]) -> tuple[Calibration, list[float]]:
    """Also gives each bell's radius, as it looks."""
    remote.turn_head(aim)
    rgb, pose = remote.look()
    small, robot, table = resized(rgb, COLOUR_WIDTH), remote.robot, layout.table
    view = View(Kinematics(robot, table), pose, (small.shape[0], small.shape[1]))
    patches = list(compact_patches(small, view, replace(table, near=table.near - _SEEN_NEAR)))
    points = np.array([(*spot, table.height + layout.thing.colour_height) for spot in layout.places.values()])
    matches: list[Patch] = []
    for side, point in zip(layout.places, points, strict=True):
        _check_arms_away(view, point, layout.thing.radius, side)
        pixel, near = view.pixels(point), view.radius_in_pixels(point, _SEEN_NEAR)
        close = [one for one in patches if math.dist(one.middle, pixel) < near and one not in matches]
        if not close:
            _check_in_view(robot, Calibration(layout, aim))
            raise MeasurementError(
                f"The camera sees no coloured bell where the {side} hand felt one. It needs strong "
                "colours, even light, and a plain, pale table."
            )
        matches.append(max(close, key=lambda patch: patch.area))
    fit = fit_camera(robot, table, pose, view.shape, points, np.array([one.middle for one in matches]))
    if fit is None:
        _check_in_view(robot, Calibration(layout, aim))
        raise PlacementError("The camera sees the bells elsewhere than the hands felt them. Did they slip?")
    view = View(Kinematics(fit[0], table), pose, view.shape)
    radii = [
        math.sqrt(patch.area / math.pi) / view.radius_in_pixels(point, 1)
        for patch, point in zip(matches, points, strict=True)
    ]
    thing = replace(layout.thing, radius=round(math.sqrt(math.prod(radii)), 4))
    return Calibration(replace(layout, thing=thing), aim, camera=fit[0].camera), radii


def _check_arms_away(view: View, point: Floats, radius: float, side: str) -> None:
    hidden, arms = view.hidden_share(point, radius), view.arms
    view.arms = np.zeros_like(arms)
    hidden -= view.hidden_share(point, radius)  # what the image leaves out is no arm's fault
    view.arms = arms
    if hidden > _LEEWAY:
        raise MeasurementError(f"An arm hides part of the {side} bell from the camera.")


def _cut_off(robot: Robot, calibration: Calibration) -> str:
    """A side whose bell is partly hidden at rest. Vision would not notice when that bell is moved."""
    robot, layout = calibration.fitted(robot), calibration.layout
    view = View(Kinematics(robot, layout.table), robot.rest_pose, robot.camera.size[::-1])
    for side in layout.places:
        if view.hidden_share(np.array(layout.centre(side)), layout.thing.radius) > HIDDEN - _LEEWAY:
            return side
    return ""


def _check_in_view(robot: Robot, calibration: Calibration) -> None:
    if not (side := _cut_off(robot, calibration)):
        return
    layout, spots = calibration.layout, np.array(list(calibration.layout.places.values()))
    apart = widest = spots[0, 1] - spots[1, 1]
    for apart in np.arange(widest, 2 * layout.thing.radius, -0.01):
        spots[:, 1] = apart / 2, -apart / 2
        closer = replace(layout, places=dict(zip(layout.places, map(tuple, spots.tolist()), strict=True)))
        if not _cut_off(
            robot, replace(calibration, layout=closer, rest=aim_head(calibration.fitted(robot), closer))
        ):
            break
    raise PlacementError(
        f"The camera cannot see the whole {side} bell beside the other. Centre the two on the robot, with "
        f"their buttons at most {100 * apart - 1:.0f} cm apart."
    )
