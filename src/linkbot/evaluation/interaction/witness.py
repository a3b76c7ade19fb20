"""Watches the simulator's bodies and contacts, and says whether a motion was a given act."""

from dataclasses import dataclass, field, replace

import numpy as np

from linkbot.evaluation.bell_score import BellRules
from linkbot.evaluation.interaction.tasks import Act
from linkbot.evaluation.simulation import Simulation
from linkbot.evaluation.table_score import Moment, TableJudge
from linkbot.values.episode import Floats, pose_gap
from linkbot.values.event import Event
from linkbot.values.meaning import Predicate
from linkbot.values.scene import SceneObject, kind_of
from linkbot.values.sensing import Joints

_SETTLING = 0.3  # seconds
_STILL = 0.05  # radians


@dataclass
class Movement:
    moments: list[Moment] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    ended: float = np.inf
    cut_short: bool = False


class Witness(TableJudge):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation)
        self.movements: list[Movement] = []
        self.mishaps: set[str] = set()  # wrong, whatever was asked for
        self._bells = None if self._layout.row else BellRules(simulation.setup)
        self._still_from = 0.0
        self._still_pose: Floats | None = None
        self._lying: set[str] = set()
        simulation.lockstep.tap("outcome", self._on_outcome)

    def table(self) -> tuple[SceneObject, ...]:
        """What stands on the table or is held over it, from the robot's left to its right."""
        things = (
            replace(self._layout.standing(kind_of(name), x, y), name=name)
            for name, (x, y, _) in self.world.objects().items()
            if name not in self.world.knocked_over()
        )
        return tuple(sorted(things, key=lambda thing: -thing.position[1]))

    def begin(self) -> None:
        self.movements, self.mishaps, self._lying = [], set(), set(self.world.knocked_over())
        self._still_pose = None

    def expect_stillness(self, since: float) -> None:
        self._still_from, self._still_pose = since + _SETTLING, None

    def shortfall(self, movement: Movement, act: Act) -> str:
        """Empty if the movement was this act, or as much of it as there was time for."""
        moments = movement.moments
        if movement.cut_short:
            strays = set(movement.touched) - {act.thing.name, *moments[0].touching}
            return f"touched {', '.join(sorted(strays))}" if strays else ""
        if self._bells is None:
            return self.fault(Predicate(act.verb, (act.thing.name, *act.detail.split())), moments)
        # An arm that was stopped on its way first goes back to rest.
        poses = np.array([moment.pose for moment in moments if moment.stamp <= movement.ended])
        start = int((np.abs(poses - self._simulation.setup.robot.rest_pose).max(axis=1) < _STILL).argmax())
        seconds = movement.ended - moments[start].stamp
        return self._bells.fault(act.verb, act.thing, act.detail, poses[start:], movement.touched, seconds)

    def _on_event(self, event: Event) -> None:
        if event.kind == "moving":
            self._end(event.stamp)
            self.movements.append(Movement())
            self._still_from, self._still_pose = np.inf, None
            self._note(event.stamp, self.world.data.qpos[: self.world.model.nu].copy())
        elif event.kind == "touched" and self.movements:
            self.movements[-1].touched.append(event["object"])

    def _on_outcome(self, outcome: Event) -> None:
        if outcome.kind in ("finished", "aborted", "refused"):
            self._end(outcome.stamp, cut_short=outcome.kind == "aborted")

    def _end(self, now: float, cut_short: bool = False) -> None:
        if self.movements and self.movements[-1].ended > now:
            self.movements[-1].ended, self.movements[-1].cut_short = now, cut_short
            if self._still_from > now:
                self.expect_stillness(now)

    def _on_joints(self, joints: Joints) -> None:
        if self.movements and joints.stamp <= self.movements[-1].ended + _SETTLING:
            self._note(joints.stamp, joints.angles)
        if joints.stamp >= self._still_from:
            self._still_pose = joints.angles if self._still_pose is None else self._still_pose
            if pose_gap(joints.angles, self._still_pose) > _STILL:
                self.mishaps.add("moved when it should have kept still")

    def _note(self, now: float, pose: Floats) -> None:
        if self._bells:  # they are fixed to the table
            moment = Moment(now, pose, {}, () if self.movements[-1].moments else self.world.touching())
        else:
            moment = Moment(now, pose, self.world.objects(), self.world.touching())
            self.mishaps |= {f"knocked over {name}" for name in set(self.world.knocked_over()) - self._lying}
        self.movements[-1].moments.append(moment)
