"""What a user is asked to get done, drawn at random for the table as it truly stands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from linkbot.body import bells
from linkbot.body.layout import EMPTY, Layout
from linkbot.values.scene import SceneObject, kind_of

# The kinds of task, each with what a person is told.
KINDS = {
    "command": "Have the robot {acts}.",
    "paraphrase": "In your own words, have the robot {acts}.",
    "vague": "Have the robot {acts}, but leave out {missing} until it asks.",
    "correction": 'Ask the robot to {slip}. While it moves, say "no, I meant", and have it {acts} instead.',
    "stop": 'Ask the robot to {slip}. Stop it on its way, and then say "resume".',
    "cleanup": "Clean up, in any order: have the robot {acts}.",
    "description": 'Ask the robot "where is {subject}?"',
    "negation": "Tell the robot not to {slip}. It must not move.",
    "absent": "Ask the robot to {slip}, which is not there. It must not move.",
    "nonsense": "Say something that is no command. The robot must not move.",
}

_SKILLS = ("point", "touch", "push", "grasp", "put", "put")
_MOST_CLEANED = 3


@dataclass(frozen=True)
class Act:
    verb: str
    thing: SceneObject
    detail: str = ""  # the place to put it on, or the speed

    def __str__(self) -> str:
        detail = f"on its {self.detail}".replace("on its middle", "in the middle")
        words = (self.verb, "at" * (self.verb == "point"), called(self.thing))
        return " ".join(filter(None, (*words, detail if self.verb == "put" else self.detail)))


@dataclass(frozen=True)
class Task:
    kind: str
    table: tuple[SceneObject, ...]
    acts: tuple[Act, ...] = ()  # what must be done
    slip: Act | None = None  # what is said, but not wanted or not to its end
    subject: SceneObject | None = None  # what is to be described

    def __str__(self) -> str:
        return KINDS[self.kind].format(
            acts=(", and " if self.kind == "cleanup" else ", and then ").join(map(str, self.acts)),
            slip=self.slip,
            subject=self.subject and called(self.subject),
            missing="where" if self.acts and self.acts[0].verb == "put" else "how fast",
        )


def called(thing: SceneObject) -> str:
    name = kind_of(thing.name)
    return f"the {name}" + " one" * bool(thing.colour) + f" on its {thing.place}" * (name != thing.name)


def draw_scene(layout: Layout, random: Random) -> str:
    """Two bells, which may be alike, or two to four different objects in a row with gaps."""
    if layout.row is None:
        return ",".join(random.choices(bells.COLOURS, k=len(layout.places)))
    row = random.sample(layout.names, random.randint(2, layout.row.most))
    row += [EMPTY] * random.randint(0, layout.row.most - len(row))
    return ",".join(random.sample(row, len(row)))


def possible_kinds(layout: Layout) -> list[str]:
    """Bells are fixed to their table, so they cannot be cleaned up."""
    return [kind for kind in KINDS if layout.row or kind != "cleanup"]


def schedule(layout: Layout, count: int, seed: int) -> list[str]:
    """The kinds of a trial's tasks: round after round of every kind, each round in a new order."""
    kinds, random = possible_kinds(layout), Random(f"kinds {seed}")
    return [kind for _ in range(0, count, len(kinds)) for kind in random.sample(kinds, len(kinds))][:count]


def draw_task(kind: str, layout: Layout, table: Sequence[SceneObject], random: Random) -> Task:
    task, act = Task(kind, tuple(table)), _draw_act(layout, random.choice(table), random)
    single = [thing for thing in table if thing.name == kind_of(thing.name)]
    if kind == "description" and single:
        return replace(task, subject=random.choice(single))
    if kind == "cleanup":
        things = random.sample(table, min(len(table), _MOST_CLEANED))
        return replace(task, acts=tuple(_put(layout, thing, random) for thing in things))
    if kind == "absent":
        here = {kind_of(thing.name) for thing in table}
        names = [name for name in (layout.names if layout.row else bells.COLOURS) if name not in here]
        return replace(task, slip=replace(act, thing=layout.standing(random.choice(names), 0, 1)))
    if kind in ("stop", "negation"):
        return replace(task, slip=act)
    if kind == "nonsense":
        return task
    if kind == "correction":
        while (slip := _draw_act(layout, random.choice(table), random)) == act:
            pass
        return replace(task, acts=(act,), slip=slip)
    if kind == "vague":
        return replace(task, acts=(_put(layout, act.thing, random) if layout.row else act,))
    others = [thing for thing in table if thing != act.thing]
    second = [_draw_act(layout, random.choice(others), random)] if layout.row and others else []
    # Twins cannot be told apart by name, so a description gives way to a command.
    kind = "command" if kind == "description" else kind
    return Task(kind, task.table, (act, *second[: random.randint(0, 1)]))


def _draw_act(layout: Layout, thing: SceneObject, random: Random) -> Act:
    if layout.row is None:
        return Act(random.choice(bells.VERBS), thing, random.choice(list(bells.TICKS)))
    verb = random.choice(_SKILLS)
    return _put(layout, thing, random) if verb == "put" else Act(verb, thing)


def _put(layout: Layout, thing: SceneObject, random: Random) -> Act:
    return Act("put", thing, random.choice([place for place in layout.places if place != thing.place]))
