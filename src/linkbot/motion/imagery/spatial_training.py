"""Training the spatial network on looks around the field that are worked out from the robot's geometry."""

from collections.abc import Iterator

import numpy as np

from linkbot.body import field
from linkbot.body.description import load_robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import load_layout
from linkbot.motion.imagery import spatial
from linkbot.motion.imagery.spatial import STEPS_PER_IMAGE
from linkbot.motion.network import Network
from linkbot.motion.protocols import STREAMS, fit
from linkbot.motion.unroll import Window
from linkbot.values.episode import Floats

UPDATES = 5000

_IMAGES = 40  # in a window, which has one goal in each stream
_POSES = 4000
_STILL = 0.4  # the chance that the head stays where it is from one image to the next
_EDGE_NOISE = 0.002  # a third of a pixel


def train_spatial(seed: int = 0, updates: int = UPDATES) -> Network:
    random = np.random.default_rng(seed)
    network = spatial.spatial_network(spatial.WIRING.random_weights(random))
    fit(network, _windows(random), updates, rate=0.008, fresh=2)
    return network


def goal_edges(goals: Floats, cameras: Floats, view: float) -> Floats:
    """Where a goal at (x, y) begins and ends in the image of a level camera at (x, y, heading)."""
    distance, bearing = np.moveaxis(field.to_polar(goals - cameras[..., :2]), -1, 0)
    half_width = np.arcsin(field.GOAL_RADIUS / distance)[..., None] * [-1, 1]
    rightwards = np.clip((cameras[..., 2] - bearing)[..., None] + half_width, -view, view)
    edges: Floats = np.tan(rightwards) / np.tan(view / 2)
    return edges


def _windows(random: np.random.Generator) -> Iterator[Window]:
    robot = load_robot(field.FIELD_ROBOT)
    kinematics, columns = (
        Kinematics(robot, load_layout(robot.scene).table),
        robot.columns(spatial.SENSED_JOINTS),
    )
    low, high = np.array([robot.joints[column].range for column in columns]).T
    angles = random.uniform(low, high, (_POSES, 2))
    cameras, pose = np.empty((_POSES, 3)), robot.rest_pose
    for camera, pose[columns] in zip(cameras, angles, strict=True):
        origin, axes = kinematics.camera(pose)
        camera[:] = *origin[:2], np.arctan2(axes[1, 2], axes[0, 2])
    shape, images = (_IMAGES, STREAMS), np.arange(_IMAGES)[:, None]
    while True:
        turned_at = np.maximum.accumulate(np.where(random.random(shape) < _STILL, 0, images))
        looks = np.take_along_axis(random.integers(_POSES, size=shape), turned_at, axis=0)
        goals, noise = field.random_goals(random, (STREAMS,)), random.normal(0, _EDGE_NOISE, (*shape, 2))
        edges = goal_edges(field.to_ground(goals), cameras[looks], robot.camera.horizontal_view) + noise
        hidden_from = random.integers(5, _IMAGES + 10, STREAMS)
        edges[(images >= hidden_from) & (images < hidden_from + spatial.LONGEST_IMAGERY)] = 0
        polar = spatial.POLAR_SCALE.inward(np.column_stack([np.log(goals[:, 0]), goals[:, 1]]))
        # The estimate counts after each image, from the first that shows the whole goal.
        gains = np.zeros((_IMAGES * STEPS_PER_IMAGE + 1, STREAMS, 2), np.float32)
        gains[STEPS_PER_IMAGE::STEPS_PER_IMAGE] = np.maximum.accumulate(spatial.in_view(edges))[..., None]
        inputs = np.zeros((*gains.shape[:2], spatial.WIRING.inputs), np.float32)
        inputs[..., :2] = gains * polar
        inputs[:-1, :, 2:] = spatial.sensations(edges, angles[looks]).repeat(STEPS_PER_IMAGE, axis=0)
        yield Window(inputs, np.zeros_like(gains), gains)
