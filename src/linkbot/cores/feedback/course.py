"""The plan of a running action, and the ways in which its rest can be replaced. Each passes the guard."""

from linkbot.body.skills import amends
from linkbot.body.skills.route import Route
from linkbot.body.skills.stages import SkillPlan, Stage, StagedPlan
from linkbot.values.situation import Situation

LEAD = 0.12  # seconds before a halt at which what follows it is decided, so that planning has time


class Course:
    """Times count from the action's start. A method that raises RefusalError leaves the plan as it was."""

    def __init__(self, skill: SkillPlan, slowness: float) -> None:
        self._skill, self._slowness = skill, slowness
        self.plan = self._sequel = skill.spliced(0, skill, slowness)
        self.shop, self.target = skill.start(skill.after).shop, skill.target

    def route(self, situation: Situation, time: float) -> Route:
        route = self._skill.start(situation)
        route.begin_at(self.plan.pose(time))
        return route

    def replan(self, time: float, situation: Situation, working: str = "") -> None:
        """Do the action anew from a halt: at rest, or where the `working` hand hovers."""
        self._splice(time, self._skill.again(situation, working))

    def expect_contact(self, stage: Stage) -> None:
        """Set aside what follows once the hand has let go or paused, and has risen again."""
        self._sequel = self.plan.since(self.plan.next_halt(self.plan.next_halt(stage.down)))

    def creep(self, stage: Stage) -> float:
        """Go on down at the end of a stage. Returns when the hand gives up feeling for something."""
        route = self.route(stage.before, stage.down)
        amends.creep(route, stage)
        self._finish(route, stage, stage.down)
        return self.plan.next_halt(stage.down)

    def finish(self, stage: Stage, time: float) -> None:
        """End a stage now, and go on with what follows it."""
        self._finish(self.route(stage.before, time), stage, time)

    def withdraw(self, stage: Stage, time: float) -> float:
        """Go back up now, and on to rest. Returns when the hand hovers again."""
        route = self.route(stage.before, time)
        if stage.kind == "take" and time > stage.down:
            amends.open_at(route, stage, self.plan.pose(stage.down))
        amends.rise(route, stage, amends.way_back(self.plan, stage, time))
        hovering = time + self._slowness * route.time
        self._stand_back(route, time)
        return hovering

    def stand_back(self, time: float, situation: Situation) -> None:
        """Go to rest from a halt."""
        self._stand_back(self.route(situation, time), time)

    @property
    def at_rest(self) -> float:
        """When the wait begins with which `withdraw` and `stand_back` end."""
        return float(self.plan.halts[-2])

    def end(self, time: float) -> None:
        self._splice(time, self.route(self.plan.after, time).plan())

    def _stand_back(self, route: Route, time: float) -> None:
        amends.stand_back(route)
        self._splice(time, route.plan())

    def _finish(self, route: Route, stage: Stage, time: float) -> None:
        amends.finish(route, stage, amends.way_back(self.plan, stage, time))
        self._splice(time, route.plan())
        self.plan = self.plan.spliced(self.plan.motion.times[-1], self._sequel)

    def _splice(self, time: float, sequel: StagedPlan) -> None:
        self.plan = self.plan.spliced(time, sequel, self._slowness)
