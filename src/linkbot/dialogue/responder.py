"""What the robot does about one sentence, once it is that sentence's turn."""

import itertools
from dataclasses import dataclass

from linkbot.dialogue.conversation import Conversation, Pending
from linkbot.dialogue.describing import FORMS, describe
from linkbot.dialogue.lessons import COMMANDS, DESCRIPTIONS, Lessons
from linkbot.dialogue.lexicon import Lexicon, arguments, bare_words
from linkbot.dialogue.phrases import Phrases
from linkbot.dialogue.readers import plainly
from linkbot.dialogue.turns import MODES
from linkbot.dialogue.tutor import Tutor
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words

# Seconds for which a sentence can still be corrected.
_CORRECTABLE = 60.0
_MODE_GREETINGS = {
    "test_actions": "Give me a command.",
    "teach_actions": 'I will show actions, and you name them. Say "end the lesson" when you have had enough.',
    "test_scenes": "I will describe the table whenever it changes.",
    "teach_scenes": 'I will ask where things are. Say "end the lesson" when you have had enough.',
}


@dataclass(frozen=True)
class Sentence:
    instruction: int
    words: Words
    stamp: float
    guessed: bool = False  # the recogniser did not accept it; these words never move the robot by themselves


class Responder:
    def __init__(
        self, talk: Conversation, phrases: Phrases, lexicon: Lexicon, lessons: Lessons, tutor: Tutor
    ) -> None:
        self._talk, self._phrases, self._lexicon, self._lessons, self._tutor = (
            talk,
            phrases,
            lexicon,
            lessons,
            tutor,
        )
        self._last_command: Sentence | None = None
        self._forms = itertools.cycle(FORMS)

    def respond(self, sentence: Sentence) -> None:
        """Raises RefusalError where the robot will not do it."""
        talk, words = self._talk, sentence.words
        intent = "" if sentence.guessed and talk.state != "listening" else self._phrases.intent(words)
        state, pending = talk.state, talk.pending
        if state == "listening" and not intent:
            talk.settle().on_sentence(words)
        elif state == "confirming" and intent in ("agree", "disagree"):
            talk.settle()
            (pending.on_yes if intent == "agree" else pending.on_no)()
        elif state == "confirming" and self._tutor.teaching and not intent:
            talk.say("Please say yes or no.")
        elif state == "asking" and not sentence.guessed and (meaning := self._answer(pending, words)):
            talk.settle()
            talk.perform(meaning, pending.on_end)
        else:
            talk.settle()
            if intent:
                self._serve(intent, interrupts=state != "ready")
            elif (meant := self._phrases.corrected(words)) is not None:
                self._correct(meant, sentence)
            else:
                self._command(sentence)

    def check(self, sentence: Sentence) -> None:
        """Refuse at once a command that would be refused for its words when its turn came."""
        if not (self._tutor.teaching or self._phrases.intent(sentence.words)):
            try:
                self._read(sentence)
            except RefusalError:
                self._last_command = sentence
                raise

    def describe(self) -> None:
        self._talk.say(describe(self._talk, self._lessons.reader(DESCRIPTIONS), next(self._forms)))

    def _command(self, sentence: Sentence) -> None:
        self._last_command = sentence
        meaning, sure = self._read(sentence)
        if sure:
            self._talk.perform(meaning)
            return

        def learn_and_do() -> None:
            self._tutor.learn(sentence.words, meaning)
            self._talk.perform(meaning)

        self._talk.confirm(
            f"Do you mean: {self._lessons.reader(COMMANDS).phrase(meaning) or plainly(meaning)}?",
            learn_and_do,
            lambda: self._talk.say('Then say "I meant", and put it another way.'),
        )

    def _read(self, sentence: Sentence) -> tuple[Meaning, bool]:
        reading = self._lessons.reader(COMMANDS).read(sentence.words)
        if sentence.guessed:
            raise RefusalError("I did not catch that.")
        return reading.meaning, reading.sure

    def _answer(self, pending: Pending, words: Words) -> Meaning | None:
        """The completed command, if these words answer the question and say nothing else."""
        answers = pending.question.answers if pending.question else {}
        content = self._lexicon.content(tuple(word for word in words if word in self._lexicon.words))
        said = {*content, *(word for word in words if word not in self._lexicon.words)}
        chosen = [
            meaning
            for word, meaning in answers.items()
            if word in said and said <= {word, *bare_words(meaning)}
        ]
        return chosen[0] if len(chosen) == 1 else None

    def _correct(self, meant: Words, correction: Sentence) -> None:
        if not meant:
            raise RefusalError('Say "I meant" and the command in one breath.')
        last = self._last_command
        reading = self._lessons.reader(COMMANDS).read(meant)
        if not reading.sure:
            raise RefusalError("I am not sure of that either. Please put it more simply.")
        if (
            last is None
            or last.words == meant
            or correction.stamp - last.stamp > _CORRECTABLE
            or self._changed_mind(last.words, reading.meaning)
        ):
            self._command(Sentence(correction.instruction, meant, correction.stamp, correction.guessed))
        else:
            self._tutor.correct(last.words, reading.meaning, not (last.guessed or correction.guessed))

    def _changed_mind(self, words: Words, meant: Meaning) -> bool:
        """Whoever says "left" and meant "right" misspoke; learning that would spoil the word."""
        try:
            understood = self._lessons.reader(COMMANDS).read(words).meaning
        except RefusalError:
            return False
        before, after = arguments(understood), arguments(meant)
        return bool((before - after) & set(words) and after - before - set(words))

    def _serve(self, intent: str, interrupts: bool) -> None:
        talk, tutor = self._talk, self._tutor
        if intent in MODES:
            tutor.enter(intent)
            talk.say(_MODE_GREETINGS[intent])
        elif intent == "again" and tutor.teaching:
            tutor.show()
        elif intent == "forget" and (tutor.teaching or not interrupts):
            tutor.forget()
        elif intent in ("cancel", "disagree", "forget"):
            talk.say("All right.")
        elif intent == "describe":
            self.describe()
        elif intent == "recall":
            talk.order("recall")
        elif intent.endswith("_left"):
            if intent != "whose_left":
                talk.grounding.facing = intent == "users_left"
            talk.tell_sides()
        else:
            talk.say("I am ready.")
