"""Takes sentences in turn, serves stop before all else, and follows each instruction to its end."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from linkbot.dialogue.conversation import Sentence
from linkbot.dialogue.lessons import COMMANDS
from linkbot.dialogue.lexicon import bare_meaning
from linkbot.dialogue.phrases import load_phrases
from linkbot.dialogue.progress import Progress
from linkbot.dialogue.responder import Responder
from linkbot.dialogue.second_hearing import sentence_to_offer
from linkbot.dialogue.turns import QUESTIONS
from linkbot.storage.corpus import format_example
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.event import Event
from linkbot.values.example import Example
from linkbot.values.part import Part
from linkbot.values.scene import Scene
from linkbot.values.sensing import JointTarget
from linkbot.values.words import Words, split_words

MAX_LETTERS = 1000
MAX_WAITING = 5

_QUESTION_LIFE = 30.0  # seconds; a later "yes" is more likely meant for someone else
_STEADY_SCENE = 1.0
_LATE_SENTENCE = 5.0  # by then the user no longer expects a motion, and may be within reach


class Supervisor(Part):
    def __init__(self, responder: Responder, opening: str = "") -> None:
        """`opening` is a mode to enter as soon as the user is there."""
        super().__init__(responder.talk.send)
        self._responder, self._opening, self._abilities = responder, opening, responder.abilities
        self.writes = (
            "instruction",
            "latch",
            "say",
            "meaning",
            "events",
            "dialogue",
            "vocabulary",
            "lessons",
        )
        self.writes += tuple(topic for ability in self._abilities for topic in ability.writes)
        self._talk, self._lessons = responder.talk, responder.lessons
        self._tutor, self._apprentice = responder.tutor, responder.apprentice
        self._phrases, self._progress = load_phrases(), Progress(responder.talk)
        self._waiting: deque[Sentence] = deque()
        self._count = 0
        self._mark = ""
        self._published: tuple[object, ...] = ()
        self._lessons_published = -1
        self._known: set[str] = set()
        self._row: tuple[list[str], float] = ([], 0)  # the objects' names, and since when
        self._described: list[str] | None = None
        self._publish(0)

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*super().reads, *(t for one in self._abilities for t in one.reads)]))

    def receive(self, topic: str, value: object, now: float) -> None:
        if hasattr(self, f"on_{topic}"):
            super().receive(topic, value, now)
        for ability in self._abilities:
            if hasattr(ability, f"on_{topic}"):
                with self._turn(now):
                    ability.receive(topic, value, now)

    def on_heard(self, text: str, now: float) -> None:
        with self._turn(now):
            self._hear(text)

    def on_utterance(self, utterance: Event, now: float) -> None:
        with self._turn(now):
            if utterance.kind == "mark":
                self._mark = utterance["name"]
                if self._opening:
                    mode, self._opening = self._opening, ""
                    self._tutor.enter(mode)
            elif offer := self._offer(utterance):
                self._hear(" ".join(offer), guessed=True, offered=True)
            elif utterance["text"]:
                self._hear(utterance["text"], late=0 < utterance.stamp < now - _LATE_SENTENCE)
            elif self._meant_for_robot(split_words(utterance["guess"])):
                self._hear(utterance["guess"], guessed=True)
            else:
                # Overheard talk is neither answered nor written down.
                self._responder.overhear(split_words(utterance["guess"]))
                self.tell("events", "refused", now, reason="That was no command that I know.")

    def on_scene(self, scene: Scene, now: float) -> None:
        self._talk.now = now
        self._talk.see(scene)
        if (names := [thing.name for thing in scene.objects]) != self._row[0]:
            self._row = (names, now)

    def on_arm(self, arm: Event, now: float) -> None:
        with self._turn(now):
            self._apprentice.can_relax = bool(arm["can_relax"])
            self._progress.follow_arm(arm, core_is_there=not self.unjoined())
            if arm.kind == "latched":
                self._drop_waiting()
                self._end_teaching()

    def on_outcome(self, outcome: Event, now: float) -> None:
        with self._turn(now):
            self._progress.follow_core(outcome)

    def on_demonstration(self, shown: JointTarget, now: float) -> None:
        with self._turn(now):
            self._apprentice.see(shown.motion)

    def tick(self, now: float) -> None:
        talk = self._talk
        with self._turn(now):
            self._apprentice.tick()
            for ability in self._abilities:
                ability.tick(now)
            if (
                talk.state in QUESTIONS
                and now - talk.pending.since > _QUESTION_LIFE
                and not self._responder.teaching
            ):
                talk.settle()
            elif self._progress.overdue:
                talk.instruction = talk.settle().instruction
                self._end_teaching()
                raise RefusalError(self._progress.culprit)
            names, since = self._row
            if self._tutor.mode != "test_scenes":
                self._described = None
            elif talk.state == "ready" and names != self._described and now - since >= _STEADY_SCENE:
                self._described = names
                self._responder.describe()

    def recover(self, now: float) -> None:
        self._progress.restarted = True

    def fault(self, now: float) -> str:
        self._talk.now = now
        return "No scene arrives from vision." if self._talk.objects is None else ""

    def close(self, now: float) -> None:
        self._apprentice.shown.close()
        for ability in self._abilities:
            ability.close(now)

    def _end_teaching(self) -> None:
        if self._tutor.teaching:
            self._tutor.enter("test_actions")
        self._apprentice.end()
        for ability in self._abilities:
            ability.end()

    def _offer(self, utterance: Event) -> Words:
        """The command to ask about, where the recogniser's alternatives cast doubt on its verdict."""
        if not utterance["alternatives"] or self._responder.teaching:
            return ()
        accepted = split_words(utterance["text"])
        offer = sentence_to_offer(self._talk, self._responder.read, accepted, utterance["alternatives"])
        return offer if accepted or self._meant_for_robot(offer) else ()

    def _hear(self, text: str, guessed: bool = False, late: bool = False, offered: bool = False) -> None:
        talk, words = self._talk, split_words(text[: 100 * MAX_LETTERS])
        if not words:
            return
        stops = self._phrases.stops(words)
        if stops:
            self.tell("latch", "stop", talk.now, reason="You told me to.")
        self._count += 1
        talk.instruction = self._count
        talk.event("heard", text=text.strip()[:MAX_LETTERS], **({"offered": "yes"} if offered else {}))
        sentence = Sentence(self._count, words, talk.now, guessed, offered)
        intent = "" if guessed else self._phrases.intent(words)
        if stops:
            self._drop_waiting()
        elif late:
            raise RefusalError("That reached me too late. Please say it again.")
        elif len(text) > MAX_LETTERS:
            raise RefusalError(f"That is too long for me: I take up to {MAX_LETTERS} letters.")
        elif talk.state == "holding":
            if intent != "resume":
                raise RefusalError('I am holding still. Say "resume" first.')
            self.tell("latch", "resume", talk.now)
        elif talk.state == "acting":
            self._hear_while_acting(sentence, intent)
        else:
            self._responder.respond(sentence)

    def _hear_while_acting(self, sentence: Sentence, intent: str) -> None:
        talk = self._talk
        unwanted = (
            intent in ("cancel", "disagree", "test_actions")
            or self._phrases.opening(sentence.words)[0] == "correct"
        )
        if unwanted and talk.pending.order != "bridge":
            # The motion is not wanted, so it must not run on to its end.
            self.tell("instruction", "cancel", talk.now, talk.pending.instruction)
            self._drop_waiting()
            talk.instruction = sentence.instruction
        elif len(self._waiting) >= MAX_WAITING:
            raise RefusalError("I have too much to do already.")
        else:
            self._responder.check(sentence)
            if not (intent or self._responder.teaching):
                talk.say("I will do that next.")
        self._waiting.append(sentence)

    def _drop_waiting(self) -> None:
        while self._waiting:
            reason = {"reason": "It was dropped from the queue."}
            self.send("events", Event(self._talk.now, "refused", self._waiting.popleft().instruction, reason))

    def _meant_for_robot(self, words: Words) -> bool:
        """Whether speech that the recogniser rejected deserves an answer."""
        known = sum(word in self._known for word in words)
        nearly_known = known >= 2 and len(words) - known <= max(1, len(words) // 4)
        return bool(words) and (nearly_known or self._talk.state == "listening")

    @contextmanager
    def _turn(self, now: float) -> Iterator[None]:
        """Handle one message: refusals are spoken, and then whatever is due comes next."""
        talk = self._talk
        talk.now = now
        with self._refusing_aloud():
            yield
        while self._waiting and talk.state != "acting":
            sentence = self._waiting.popleft()
            talk.instruction = sentence.instruction
            with self._refusing_aloud():
                self._responder.respond(sentence)
        if talk.state == "ready" and self._responder.teaching:
            with self._refusing_aloud():
                (self._apprentice if self._apprentice.name else self._tutor).advance()
        self._publish(now)

    @contextmanager
    def _refusing_aloud(self) -> Iterator[None]:
        try:
            yield
        except LinkbotError as refusal:
            self._talk.refuse(str(refusal))
        except OSError as error:
            self._talk.refuse(f"I could not use the disk: {error.strerror}.")

    def _publish(self, now: float) -> None:
        if self._lessons_published != self._lessons.changes:
            self._lessons_published = self._lessons.changes
            commands = self._lessons.reader(COMMANDS).sentences
            others = [sentence for ability in self._abilities for sentence in ability.sentences]
            sentences = dict.fromkeys([*self._phrases.sentences, *commands, *others])
            self._known = {word for sentence in sentences for word in sentence}
            shown = [Example(bare_meaning(words), words) for words in self._apprentice.shown.sentences()]
            examples = [*shown, *(lesson.example for lesson in self._lessons.taught)]
            self.send("lessons", "\n".join(map(format_example, examples)))
            self.send("vocabulary", "\n".join(" ".join(sentence) for sentence in sentences))
        fields = {"mode": self._tutor.mode, "mark": self._mark, "finished": "yes" * self._tutor.finished}
        learning = next(filter(None, (ability.progress for ability in self._abilities)), "")
        fields |= {
            "showing": " ".join(self._apprentice.name),
            "training": "yes" * bool(self._apprentice.shown.training or learning),
            "progress": self._apprentice.shown.progress or learning,
        }
        if (state := (self._talk.state, fields)) != self._published:
            self._published = state
            self.send("dialogue", Event(now, self._talk.state, self._count, fields))
