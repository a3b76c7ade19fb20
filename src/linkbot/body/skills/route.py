"""A plan in the making: the poses so far, and the table as they leave it."""

import copy
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.guard import Guard
from linkbot.body.layout import Layout
from linkbot.body.paths import along
from linkbot.body.skills.obstacles import Obstacles
from linkbot.body.skills.solver import Aim, Solver
from linkbot.body.skills.stages import Kind, Stage, StagedPlan
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.scene import Point, SceneObject, kind_of
from linkbot.values.situation import Situation

UP = np.array([0, 0, 1.0])
_ROW = 0.06  # seconds between a plan's rows
_LINE_STEP = 0.04  # metres between the solved poses of a straight line
_HAND_SPEED = 0.2  # metres a second along such a line, at full pace
_IN_HAND = 0.045  # metres from between the fingertips
_ARCS = (0, 0.03, 0.07)  # metres by which a hand rises on its way
_IDLE = 0.2  # radians; an arm that turns less only follows the torso
_GAZE = 0.6  # the share of the way to the work that the head turns


class Workshop:
    """What planning needs and never changes."""

    def __init__(self, robot: Robot, layout: Layout) -> None:
        if robot.reaching is None:
            raise LinkbotError(f"config/robots/{robot.name}.yaml lacks `reaching`; add it to use skills.")
        self.robot, self.layout, self.reaching = robot, layout, robot.reaching
        self.guard = Guard(robot, layout.table)
        self.kinematics = self.guard.kinematics
        self.obstacles = Obstacles(robot, layout)
        self.rest = robot.rest_pose
        self.with_torso = {side: Solver(self.kinematics, side, self.reaching.torso) for side in robot.arms}
        self.arm_alone = {side: Solver(self.kinematics, side) for side in robot.arms}
        self.fingers = {side: robot.columns(gripper.joints) for side, gripper in robot.grippers.items()}
        self.rest_heights = {side: self.kinematics.hand(self.rest, side)[0][2] for side in robot.arms}

    def digit(self, pose: Floats, joint: str) -> Floats:
        """The middle of the thumb or the fingers that this joint moves."""
        model, data = self.kinematics.model, self.kinematics.data
        self.kinematics.place(pose)
        middle: Floats = data.geom_xpos[model.geom_bodyid == model.body(joint).id].mean(axis=0)
        return middle

    def in_view(self, spots: Floats) -> np.ndarray:
        """On which spots the camera sees an object's whole top from the rest pose, and so finds it again."""
        camera, thing = self.robot.camera, self.layout.thing
        origin, axes = self.kinematics.camera(self.rest)
        seen = (spots + UP * thing.height / 2 - origin) @ axes
        edges = np.array(camera.size) / 2 / camera.focal_length(camera.size[0])
        return (np.abs(seen[:, :2]) + 1.2 * thing.radius < edges * seen[:, 2:]).all(axis=1)


class Route:
    def __init__(self, shop: Workshop, situation: Situation, pace: float) -> None:
        """`pace` is the share of the guard's speed that is used."""
        self.shop, self.pace = shop, pace
        self.pose = np.array(situation.pose, dtype=float)
        # The fingers have the last word: a halt or a slip can leave `held` out of date.
        self.full = {side for side in shop.fingers if shop.robot.holds(self.pose, side)}
        self.objects = {thing.name: thing for thing in situation.objects}
        self.held: dict[str, SceneObject] = {}
        self.unexpected: list[str] = []  # the hands that hold something else than `held` says
        for side in sorted(self.full):
            self._find_held(side, situation.held.get(side))
            # To start from the measured angles would let go for a moment.
            self.pose[shop.fingers[side]] = shop.robot.grippers[side].squeeze
        self.working = ""  # the hand that is at work already
        self._stages: list[Stage] = []
        self.begin_at(self.pose)

    def begin_at(self, pose: Floats) -> None:
        """Start from a pose that a running motion was sent to, whatever its fingers seem to say."""
        self.pose, self._times, self._poses = pose, [np.zeros(1)], [pose[None]]

    @property
    def has_moved(self) -> bool:
        return len(self._times) > 1

    @property
    def time(self) -> float:
        return float(self._times[-1][-1])

    def go(self, poses: Sequence[Floats], seconds: float = 0.3, meets: str | None = None) -> None:
        """Sweep through `poses` in `seconds` or more.

        `meets` names an object that may be touched. Unless it is None, a held object may touch the table.
        """
        path = np.array([self.pose, *poses])
        times, rows = along(path, self.shop.guard.speed * self.pace, seconds, _ROW)
        self.shop.guard.check_limits(Motion(self.shop.robot.joint_names, times, rows))
        others = [thing for name, thing in self.objects.items() if name != meets]
        self.shop.obstacles.check(rows, others, self.full, low=meets is not None)
        self._times.append(self._times[-1][-1] + times[1:])
        self._poses.append(rows[1:])
        self.pose = path[-1]

    def travel(self, pose: Floats) -> None:
        """Go to a pose over the objects: straight, or else in an arc."""

        def arc(rise: float) -> None:
            middle = (self.pose + pose) / 2
            for side, arm in self.shop.robot.arms.items():
                if rise and np.abs(pose - self.pose)[self.shop.robot.columns(arm.joints)].max() > _IDLE:
                    hand = self.shop.kinematics.hand(middle, side)[0]
                    middle = self.shop.arm_alone[side].solve(middle, arm.hand, hand + UP * rise, stay=True)
            # A parabola through the raised middle, since a corner would jolt the arm.
            share = np.linspace(0, 1, 9)[1:-1, None]
            bulge = 4 * share * (1 - share) * (middle - (self.pose + pose) / 2)
            self.go([*(self.pose + share * (pose - self.pose) + bulge), pose])

        self.first(_ARCS, arc)

    def solve(self, side: str, point: Point, target: Floats, aims: Sequence[Aim] = ()) -> Floats:
        """A working pose for this hand. The head follows, and the other hand keeps its height."""
        shop, solver = self.shop, self.shop.with_torso[side]
        pose = solver.solve(solver.readied(self.resting()), point, target, aims)
        if shop.reaching.gaze:
            (neck,) = shop.robot.columns([shop.reaching.gaze])
            forward = shop.kinematics.camera(pose)[1][:, 2]
            turn = math.atan2(target[1], target[0]) - math.atan2(forward[1], forward[0])
            pose[neck] = np.clip(_GAZE * turn, shop.guard.low[neck], shop.guard.high[neck])
        return self._idle_hands_up(pose, side)

    def line(self, side: str, point: Point, way: Sequence[Floats], aims: Sequence[Aim] = ()) -> list[Floats]:
        """The poses that take `point` of the hand along straight lines, from where it is through `way`."""
        poses, here = [self.pose], self.shop.kinematics.on_hand(self.pose, side, point)
        for end in way:
            for target in np.linspace(here, end, math.ceil(math.dist(here, end) / _LINE_STEP) + 1)[1:]:
                pose = self.shop.with_torso[side].solve(poses[-1], point, target, aims, stay=True)
                poses.append(self._idle_hands_up(pose, side))
            here = end
        return poses[1:]

    def trace(self, poses: Sequence[Floats], meets: str | None = None, metres: float = 0) -> None:
        """Follow a `line`, or another way of this length, at a speed fit for work among the objects."""
        self.go(poses, 0.1 + (metres or len(poses) * _LINE_STEP) / (_HAND_SPEED * self.pace), meets)

    def descend(self, kind: Kind, side: str, thing: SceneObject, poses: Sequence[Floats]) -> None:
        """Trace a way down, and mark it as one that sight and touch may correct."""
        before, above = self.situation(), self.time
        self.trace(poses, None if kind == "push" else thing.name)
        if gripper := self.shop.robot.arms[side].gripper:
            spot = self.shop.kinematics.on_hand(self.pose, side, gripper.centre)
            self._stages.append(Stage(kind, side, thing, spot, before, above, self.time))

    def height(self, pose: Floats, side: str) -> float:
        return float(self.shop.kinematics.hand(pose, side)[0][2])

    def kept(self, side: str, direction: Point) -> Aim:
        """The wish that a direction of the hand stay as it is."""
        tail, head = (self.shop.kinematics.on_hand(self.pose, side, end) for end in ((0, 0, 0), direction))
        x, y, z = head - tail
        return Aim(direction, (x, y, z), 0.03, math.inf)

    def shaped(self, pose: Floats, side: str, angles: Sequence[float] | float | None) -> Floats:
        """The same pose with these finger angles; None opens the hand."""
        pose, fingers = pose.copy(), self.shop.fingers.get(side, [])
        pose[fingers] = self.shop.rest[fingers] if angles is None else angles
        return pose

    def resting(self) -> Floats:
        """The rest pose, with a grip on what the hands hold."""
        pose = self.shop.rest.copy()
        for side in self.full:
            pose[self.shop.fingers[side]] = self.shop.robot.grippers[side].squeeze
        return pose

    def first[T, R](self, options: Iterable[T], attempt: Callable[[T], R], otherwise: str = "") -> R:
        """Keep the first option that works. If none does, refuse for the first one's reason."""
        refusals = []
        for option in options:
            before = {name: copy.copy(value) for name, value in vars(self).items() if name != "shop"}
            try:
                return attempt(option)
            except RefusalError as refusal:
                refusals.append(refusal)
                vars(self).update(before)
        raise refusals[0] if refusals else RefusalError(otherwise)

    def moved(self, thing: SceneObject, spot: Floats) -> None:
        self.objects[thing.name] = self.shop.layout.moved(thing, spot[0], spot[1])

    def plan(self) -> StagedPlan:
        motion = Motion(self.shop.robot.joint_names, np.concatenate(self._times), np.concatenate(self._poses))
        self.shop.guard.check_motion(motion)
        halts = np.array([times[-1] for times in self._times])
        return StagedPlan(motion, self.situation(), tuple(self._stages), halts)

    def situation(self) -> Situation:
        pose = self.pose
        for side in self.full:
            pose = self.shaped(pose, side, 0)  # as it will be measured
        objects = sorted(self.objects.values(), key=lambda thing: -thing.position[1])
        return Situation(pose, tuple(objects), dict(self.held))

    def _find_held(self, side: str, expected: SceneObject | None) -> None:
        """The scene lists what a hand carries, if the camera saw it taken; it is then no obstacle."""
        layout, gripper = self.shop.layout, self.shop.robot.grippers[side]
        centre = self.shop.kinematics.on_hand(self.pose, side, gripper.centre)
        near = [thing for thing in self.objects.values() if math.dist(thing.position, centre) < _IN_HAND]
        seen = self.objects.pop(near[0].name) if near else None
        if expected and (seen is None or kind_of(seen.name) == kind_of(expected.name)):
            self.held[side] = expected
            self.objects.pop(expected.name, None)
        else:
            self.held[side] = seen or layout.standing(layout.thing.noun, centre[0], centre[1])
            self.unexpected.append(side)

    def _idle_hands_up(self, pose: Floats, working: str) -> Floats:
        """A torso that leans would take the other hand down among the objects."""
        for side, arm in self.shop.robot.arms.items():
            if side != working and self.shop.reaching.torso:
                hand = self.shop.kinematics.hand(pose, side)[0]
                if (sunk := self.shop.rest_heights[side] - hand[2]) > 0.015:
                    pose = self.shop.arm_alone[side].solve(pose, arm.hand, hand + UP * sunk, stay=True)
        return pose
