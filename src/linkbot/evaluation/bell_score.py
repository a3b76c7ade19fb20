"""Scores the bell task in physics, through the camera: what was touched, aimed at, and how fast."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linkbot.body import bells
from linkbot.body.kinematics import Kinematics
from linkbot.evaluation.simulation import Simulation
from linkbot.stack.setup import Setup
from linkbot.values.episode import Floats
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Joints

_AIM_TIME = 1.0  # seconds for which a pointing ray must pass through the bell
_STILL = 0.06  # radians that the other arm may stray
_PACE = 0.2  # the share by which a motion may be longer or shorter than its demonstration


@dataclass(frozen=True)
class BellTrial:
    scene: str
    sentence: str
    fault: str  # empty if it came out right
    seconds: float  # simulated


def score_bells(**options: object) -> Iterator[BellTrial]:
    """All 144 patterns of the paper, one simulation for each arrangement."""
    for colours in itertools.product(bells.COLOURS, repeat=2):
        with Simulation(scene=",".join(colours), frozen=True, **options) as simulation:
            judge = BellJudge(simulation)
            for verb, side, speed in itertools.product(bells.VERBS, bells.SIDES, bells.TICKS):
                colour = colours[bells.SIDES.index(side)]
                for bell in (side, f"{colour} {side}" if colours[0] == colours[1] else colour):
                    yield judge.trial(f"{verb} {bell} {speed}", verb, side, speed)


class BellRules:
    """Judges from the simulator's contacts and measured joints, never from what the stack believes."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._kinematics = Kinematics(setup.robot, setup.layout.table)

    def fault(
        self, verb: str, bell: SceneObject, speed: str, poses: Floats, touched: list[str], seconds: float
    ) -> str:
        """What is wrong with these poses as that behaviour; empty if nothing."""
        side = bell.place
        if touched != [bell.name] * (verb == "hit"):
            return f"touched {', '.join(touched) or 'nothing'}"
        if verb == "point" and self._aimed(poses, side, np.array(bell.position)) * seconds < _AIM_TIME:
            return "did not aim at the bell"
        if self._other_arm_strays(poses, side):
            return "moved the other arm"
        if abs(seconds / bells.bell_motion(verb, side, speed).duration - 1) > _PACE:
            return f"took {seconds:.1f} s"
        return ""

    def _aimed(self, poses: Floats, side: str, bell: Floats) -> float:
        """The share of the time for which the hand's ray passes within half a radius of the bell's middle."""
        hands, rays = np.array([self._kinematics.hand(pose, side) for pose in poses]).transpose(1, 0, 2)
        ahead = ((bell - hands) * rays).sum(axis=1) > 0
        miss = np.linalg.norm(np.cross(bell - hands, rays), axis=1)
        return float((ahead & (miss < self._setup.layout.thing.radius / 2)).mean())

    def _other_arm_strays(self, poses: Floats, side: str) -> bool:
        robot = self._setup.robot
        other = robot.columns(next(arm for name, arm in robot.arms.items() if name != side).joints)
        return bool(np.abs(poses - robot.rest_pose)[:, other].max() > _STILL)


class BellJudge(BellRules):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation.setup)
        self._simulation = simulation
        self._joints: list[Joints] = []
        simulation.lockstep.tap("joint_states", self._joints.append)

    def trial(self, sentence: str, verb: str, side: str, speed: str) -> BellTrial:
        """Say the sentence, and expect this behaviour."""
        self._joints.clear()
        start = self._simulation.lockstep.now
        events = self._simulation.say(sentence)
        seconds = self._simulation.lockstep.now - start
        bell = next(thing for thing in self._setup.objects if thing.place == side)
        touched = [event["object"] for event in events if event.kind == "touched"]
        poses = np.array([joints.angles for joints in self._joints])
        if any(event.kind == "done" for event in events):
            fault = self.fault(verb, bell, speed, poses, touched, seconds)
        else:
            fault = f"not done: {events[-1]['text'] or events[-1]['reason']}"
        return BellTrial(self._setup.options.scene, sentence, fault, seconds)
