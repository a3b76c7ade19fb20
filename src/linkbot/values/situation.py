"""What a skill starts from, and what it leaves behind."""

from dataclasses import dataclass, field

from linkbot.values.episode import Floats, Motion
from linkbot.values.scene import SceneObject


@dataclass(frozen=True, eq=False)
class Situation:
    pose: Floats  # every joint, in the order of the robot's description
    objects: tuple[SceneObject, ...]
    held: dict[str, SceneObject] = field(default_factory=dict)  # by the side of the hand


@dataclass(frozen=True, eq=False)
class Plan:
    motion: Motion  # every joint; starts at time 0 in the situation's pose
    after: Situation  # as expected
