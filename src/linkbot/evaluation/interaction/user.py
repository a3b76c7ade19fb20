"""A simulated user, who wants one task done: it answers questions, puts things again, and gives up."""

from collections.abc import Callable, Sequence
from random import Random

from linkbot.evaluation.interaction.referee import Referee
from linkbot.evaluation.interaction.tasks import Act, Task
from linkbot.evaluation.interaction.wording import load_wording
from linkbot.evaluation.simulation import Simulation
from linkbot.values.event import Event
from linkbot.values.scene import kind_of
from linkbot.values.words import Words, split_words

# Delivers a sentence to the robot, and returns the time by which the robot should have heard it.
Tongue = Callable[[str], float]

ATTEMPTS = 3  # at each command
_MOST_ANSWERS = 4  # in one attempt
_RESUMING = ("resume", "please resume", "carry on")
_PAUSE = 0.3  # seconds before the user speaks
_INTERRUPTS = (0.5, 3.0)  # seconds into a motion


class SimulatedUser:
    def __init__(self, simulation: Simulation, referee: Referee, tongue: Tongue, random: Random) -> None:
        self._simulation, self._referee, self._tongue, self._random = simulation, referee, tongue, random
        self._wording = load_wording(simulation.setup.robot.scene)
        self._reply = ""
        self._spoken: Words = ()
        self._said: tuple[Words, Sequence[Act]] = ((), ())  # the last exchange's sentence, and what it meant
        simulation.lockstep.tap("events", self._on_event)

    def __call__(self, task: Task) -> None:
        wording, random = self._wording, self._random
        if task.kind == "cleanup":
            for act in task.acts:
                self._obtain([act], wording.command([act], random))
        elif task.subject:
            self._ask(f"where is {wording.thing(task.subject)}", task.subject.name)
        elif task.slip and task.kind in ("correction", "stop"):
            self._interrupt(task, task.slip)
        elif task.slip:
            form = random.choice(wording.negations) if task.kind == "negation" else "{command}"
            wanted = [task.slip] * (task.kind == "absent")
            self._exchange(form.format(command=wording.command([task.slip])), wanted)
        elif task.kind == "nonsense":
            self._exchange(wording.nonsense(random), [])
        elif task.kind == "vague":
            self._obtain(task.acts, wording.vague(task.acts[0], random), whole=False)
        else:
            self._obtain(task.acts, wording.command(task.acts, random if task.kind == "paraphrase" else None))
        self._simulation.wait()

    def _obtain(self, acts: Sequence[Act], sentence: str, wait: bool = True, whole: bool = True) -> bool:
        """After a refusal, explain what a `whole` sentence meant; after that, say it plainly."""
        plain = self._wording.command(acts)
        for attempt in range(ATTEMPTS):
            if self._exchange(sentence, acts):
                if wait:
                    self._simulation.wait()
                return True
            explains = whole and attempt == 0 and not sentence.endswith(plain)
            sentence = f"no I meant {plain}" if explains else plain
        return False

    def _exchange(self, sentence: str, acts: Sequence[Act]) -> bool:
        """Say it and answer the robot's questions. True if a motion begins."""
        simulation, movements = self._simulation, self._referee.witness.movements
        before = len(movements)
        self._say(sentence)
        for _ in range(_MOST_ANSWERS):
            simulation.lockstep.run(60, lambda: simulation.turn != "acting" or len(movements) > before)
            if len(movements) > before or not (answer := self._answer(acts)):
                break
            question = self._reply
            self._say(answer)
            self._reply = self._reply or question  # an answer that was not heard is given again
        self._said = (split_words(sentence), list(acts))
        return len(movements) > before

    def _answer(self, acts: Sequence[Act]) -> str:
        turn, question = self._simulation.turn, self._reply
        if turn == "confirming":
            return "yes" if self._is_true(question, acts) else "no"
        if turn == "asking":
            known = [
                word
                for act in acts
                for word in (act.verb, kind_of(act.thing.name), act.detail, act.thing.place)
                if word in split_words(question.rpartition(":")[2])
            ]
            return known[0] if known else "never mind"
        return {"ready": "", "acting": "", "holding": "resume"}.get(turn, "never mind")

    def _is_true(self, question: str, acts: Sequence[Act]) -> bool:
        """The robot reads back a meaning, a "sentence" that it is unsure of, or a lesson with both."""
        *quoted, meaning = question.split('"')[1:] or [question]
        if quoted and not split_words(meaning):
            if split_words(quoted[0]) == self._spoken:
                return True
            meaning = quoted[0]
        elif quoted and self._said != (split_words(quoted[0]), list(acts)):
            return False
        return bool(acts) and self._wording.means(meaning, acts, self._simulation.setup.layout.names)

    def _ask(self, question: str, name: str) -> None:
        for _ in range(ATTEMPTS):
            if self._exchange(question, []) or name in self._reply.lower():
                break

    def _interrupt(self, task: Task, slip: Act) -> None:
        simulation, wording, random = self._simulation, self._wording, self._random
        if not self._obtain([slip], wording.command([slip], random.choice([None, random])), wait=False):
            if task.acts:
                self._obtain(task.acts, wording.command(task.acts))
            return
        simulation.lockstep.run(random.uniform(*_INTERRUPTS), lambda: simulation.turn != "acting")
        if task.acts:
            self._obtain(task.acts, f"no I meant {wording.command(task.acts)}")
            return
        self._referee.witness.expect_stillness(self._say(random.choice(["stop", "stop it", "please stop"])))
        simulation.lockstep.run(1)
        for sentence in _RESUMING:
            if simulation.turn == "holding":
                self._say(sentence)

    def _say(self, sentence: str) -> float:
        self._simulation.lockstep.run(_PAUSE)
        self._reply, self._spoken = "", split_words(sentence)
        self._referee.note_speech(sentence)
        return self._tongue(sentence)

    def _on_event(self, event: Event) -> None:
        if event.kind == "said":
            self._reply = event["text"]


def keyboard(simulation: Simulation) -> Tongue:
    def type_in(sentence: str) -> float:
        simulation.say(sentence, wait=False)
        return simulation.lockstep.now

    return type_in
