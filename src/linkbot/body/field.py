"""The field of Di Nuovo et al. 2017, on which a simulated iCub throws a ball and aims at a goal."""

import numpy as np

from linkbot.values.episode import Floats

FIELD_ROBOT = "icub-field"
BALL, GOAL = "ball", "goal"

THROWING_HAND, FINGERS = "r_wrist_yaw", ("r_thumb", "r_index", "r_fingers")
BALL_IN_HAND = (0.013, 0.0617, -0.0806)  # in the hand's frame

# The goal is an upright blue cylinder, so it looks the same from everywhere.
GOAL_RADIUS, GOAL_HEIGHT = 0.3, 1.3
GOAL_HUE = 225.0
# Where it may stand: metres from the robot, and radians to its left or right.
NEAREST, FARTHEST, WIDEST = 1.5, 4.5, np.radians(75)


def random_goals(random: np.random.Generator, shape: tuple[int, ...] = ()) -> Floats:
    """Distances and bearings, in the last axis."""
    return random.uniform((NEAREST, -WIDEST), (FARTHEST, WIDEST), (*shape, 2))


def to_ground(polar: Floats) -> Floats:
    """From distance and bearing to x and y."""
    return polar[..., :1] * np.stack([np.cos(polar[..., 1]), np.sin(polar[..., 1])], axis=-1)


def to_polar(ground: Floats) -> Floats:
    x, y = ground[..., 0], ground[..., 1]
    return np.stack([np.hypot(x, y), np.arctan2(y, x)], axis=-1)


def in_words(ground: Floats) -> str:
    """As in: 2.3 metres away, 20 degrees to my left."""
    distance, bearing = to_polar(ground)
    degrees = round(np.degrees(bearing))
    side = f"{abs(degrees)} degree{'s' * (abs(degrees) > 1)} to my {'left' if degrees > 0 else 'right'}"
    return f"{distance:.1f} metres away, {side if degrees else 'straight ahead'}"
