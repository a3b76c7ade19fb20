"""Practice by voice: from contact, in a simulator of its own, or from the user's "good" and "no"."""

from collections.abc import Callable, Iterator
from itertools import islice

from linkbot.cores.practice.practising import TRIALS, Practice
from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.conversation import Conversation, Sentence
from linkbot.dialogue.grounding import Grounding, Objects, Question, in_sight
from linkbot.dialogue.lessons import Lessons
from linkbot.dialogue.readers import Reading, plainly
from linkbot.storage.demonstrations import write_episode
from linkbot.storage.practised import PracticeBook
from linkbot.values.episode import Episode
from linkbot.values.errors import RefusalError
from linkbot.values.event import Event
from linkbot.values.meaning import Meaning
from linkbot.values.scene import SceneObject
from linkbot.values.words import Words

_TRIALS_A_TICK = 3
VERDICTS = {"praise": True, "agree": True, "disagree": False}
_ENDINGS = ("cancel", "test_actions")


class Practising(Ability):
    phrases = ("practise", "practise_last", "practise_judged", "forget_practice", "praise")

    def __init__(
        self,
        talk: Conversation,
        lessons: Lessons,
        read: Callable[[Words], Reading],
        book: PracticeBook,
        begin: Callable[[Meaning, tuple[SceneObject, ...]], Practice],
        real: bool,
    ) -> None:
        super().__init__(talk)
        self._lessons, self._read, self._book, self._begin, self._real = lessons, read, book, begin, real
        self._practice: Practice | None = None
        self._trials: Iterator[int] | None = None  # while practice is by contact
        self._learned_at: int | None = (
            None  # the count of changes to the lessons, when practice was last kept
        )

    @property
    def sentences(self) -> list[Words]:
        """One for each way in which a command can begin."""
        commands = {words[:2]: words for words in self.talk.grounding.forms.sentences}
        return [("practice", *words) for words in commands.values()]

    @property
    def progress(self) -> str:
        running = self._trials and self.talk.state == "ready"
        return f"{self._practice.trials / TRIALS:.0%}" if self._practice and running else ""

    def serve(self, phrase: str, rest: Words, sentence: Sentence) -> None:
        if phrase == "praise":
            self.talk.say('Thank you. To teach me that way, say "practise that with me".')
            return
        if sentence.guessed:
            raise RefusalError("I did not catch that.")
        self._lessons.check_learning()
        if phrase == "forget_practice":
            self._offer_to_forget()
            return
        if self._practice:
            raise RefusalError('I am practising already. Say "cancel" to end that.')
        judged = phrase == "practise_judged" or rest[-2:] == ("with", "me")
        words = rest[:-2] if judged else rest
        if words:
            reading = self._read(words)
        elif self.talk.attempt:
            reading = Reading(self.talk.attempt)
        else:
            raise RefusalError('Say "practise" and the command in one breath.')
        objects = in_sight(self.talk.objects)
        self._start(self._begin(settled(reading, self.talk.grounding, objects), objects), judged)

    def takes(self, sentence: Sentence, intent: str) -> bool:
        talk, practice = self.talk, self._practice
        if practice is None:
            if intent == "forget" and self._learned_at == self._lessons.changes and talk.state == "ready":
                self._offer_to_forget()
                return True
            return False
        if self._trials:
            if intent in _ENDINGS and talk.state == "ready":
                self.end()
                return True
            return False
        if sentence.guessed:
            raise RefusalError("I did not catch that.")
        talk.settle()
        if intent in VERDICTS:
            practice.judge(VERDICTS[intent])
            self._show_trial(practice)
            return True
        self.end()
        return intent in _ENDINGS

    def tick(self, now: float) -> None:
        # Trials wait while the arms move, so that they never delay a stop.
        if self._practice is None or self.talk.state != "ready":
            return
        if self._trials is None:
            self.end()  # the question went unanswered
            return
        trials, practice = self._trials, self._practice
        self._trials = self._practice = None  # so that a refusal ends it
        if list(islice(trials, _TRIALS_A_TICK)):
            self._trials, self._practice = trials, practice
        else:
            self._finish(practice)

    def end(self) -> None:
        practice, self._practice, self._trials = self._practice, None, None
        if practice:
            self._finish(practice)

    def _start(self, practice: Practice, judged: bool) -> None:
        if practice.rings and not judged:
            self._practice, self._trials = practice, practice.by_contact()
            self.talk.say(
                "I will practise that in my simulator, without moving. You can talk to me meanwhile."
            )
        elif self._real:
            raise RefusalError(
                "I try out variations only in the simulator. Please run me there, with this profile."
            )
        else:
            self.talk.say('I will vary it. Say "good" or "no" each time, and "that is all" to end.')
            self._show_trial(practice)

    def _show_trial(self, practice: Practice) -> None:
        self._practice, file = practice, self._book.trial_file
        write_episode(file, Episode(file.name, practice.exercise.words, practice.propose()[0]))
        self.talk.order("replay", self._ask, file=str(file))

    def _ask(self, finished: bool) -> None:
        if finished and self._practice:
            self.talk.confirm("How was that?", self.end)

    def _finish(self, practice: Practice) -> None:
        self._book.trial_file.unlink(missing_ok=True)
        if practice.kept:
            self._learned_at = self._lessons.changes
            self.send("instruction", Event(self.talk.now, "reload"))
        self.talk.say(practice.outcome)

    def _offer_to_forget(self) -> None:
        if not (book := self._book.read()):
            raise RefusalError("I have practised nothing.")

        def forget() -> None:
            self._book.forget(book[-1])
            self._learned_at = None
            self.send("instruction", Event(self.talk.now, "reload"))
            self.talk.say("I forgot that practice.")

        self.talk.confirm(f'Shall I forget my practice of "{book[-1].record.sentence}"?', forget)


def settled(reading: Reading, grounding: Grounding, objects: Objects) -> Meaning:
    """What a command comes to on this table. Raises RefusalError where the robot would have to ask."""
    if not reading.sure:
        raise RefusalError(f"I would ask whether you mean: {plainly(reading.meaning)}.")
    meaning = grounding.ground(reading.meaning, objects)
    if isinstance(meaning, Question):
        raise RefusalError(f"Please give the whole command. {meaning.text}")
    return meaning
