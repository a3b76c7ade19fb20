"""One user's tasks with one stack, on a profile of its own."""

import contextlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any

from linkbot.evaluation.interaction.referee import Referee, Score
from linkbot.evaluation.interaction.tasks import Task, draw_scene, draw_task
from linkbot.evaluation.interaction.user import SimulatedUser, Tongue
from linkbot.evaluation.simulation import Simulation
from linkbot.values.episode import pose_gap

User = Callable[[Task], None]  # returns when it has done what it will about the task

_AT_REST = 0.05  # radians


@contextlib.contextmanager
def scratch_stack(**options: Any) -> Iterator[Simulation]:
    """The built-in simulator, with an empty profile that is thrown away afterwards."""
    with (
        tempfile.TemporaryDirectory(prefix="linkbot-") as folder,
        Simulation(profiles=folder, backend="mujoco", **options) as simulation,
    ):
        yield simulation


class Session:
    def __init__(self, simulation: Simulation, seed: int, rearranging: float = 0.7) -> None:
        """`rearranging` is the chance of a new table before a task, if the arms are at rest."""
        self.simulation, self.referee = simulation, Referee(simulation)
        self.rearrangements, self._seed = 0, seed
        self._random, self._rearranging = Random(f"tasks {seed}"), rearranging

    def run(self, kinds: Iterable[str], user: User) -> Iterator[Score]:
        simulation, referee = self.simulation, self.referee
        for kind in kinds:
            self._prepare()
            task = draw_task(kind, simulation.setup.layout, referee.witness.table(), self._random)
            referee.begin()
            user(task)
            simulation.wait()
            simulation.lockstep.run(0.5)
            simulation.events.clear()
            yield referee.score(task)

    def simulate(self, kinds: Iterable[str], tongue: Tongue) -> Iterator[Score]:
        return self.run(
            kinds, SimulatedUser(self.simulation, self.referee, tongue, Random(f"user {self._seed}"))
        )

    def _prepare(self) -> None:
        """End what the last task left open. A table that has lost objects is laid anew."""
        simulation, world = self.simulation, self.referee.witness.world
        if simulation.turn != "ready":
            simulation.say("resume" if simulation.turn == "holding" else "never mind")
        if simulation.dialogue["mode"] != "test_actions":
            simulation.say("end the lesson")
        robot, layout = simulation.setup.robot, simulation.setup.layout
        wanted = self._random.random() < self._rearranging or world.knocked_over()
        if wanted and pose_gap(world.data.qpos[: world.model.nu], robot.rest_pose) < _AT_REST:
            simulation.lay(draw_scene(layout, self._random))
            self.rearrangements += 1
