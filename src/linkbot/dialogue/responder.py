"""What the robot does about one sentence, once it is that sentence's turn."""

import itertools
from functools import partial

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.apprentice import Apprentice
from linkbot.dialogue.conversation import Conversation, Pending, Sentence
from linkbot.dialogue.describing import describe
from linkbot.dialogue.lessons import COMMANDS, DESCRIPTIONS, Lessons
from linkbot.dialogue.lexicon import arguments, bare_words
from linkbot.dialogue.phrases import listed, load_phrases
from linkbot.dialogue.readers import NO_SENSE, Reading, plainly
from linkbot.dialogue.turns import MODES
from linkbot.dialogue.tutor import Tutor
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words

# Seconds for which a sentence can still be corrected.
_CORRECTABLE = 60.0
_MOST_LISTED = 6
_REPLIES = ("agree", "disagree", "again", "resume")
_MODE_GREETINGS = {
    "test_actions": "Give me a command.",
    "teach_actions": 'I will show actions, and you name them. Say "end the lesson" when you have had enough.',
    "test_scenes": "I will describe the table whenever it changes.",
    "teach_scenes": 'I will ask where things are. Say "end the lesson" when you have had enough.',
}


class Responder:
    def __init__(self, talk: Conversation, lessons: Lessons, tutor: Tutor, apprentice: Apprentice) -> None:
        self.talk, self.lessons, self.tutor, self.apprentice = talk, lessons, tutor, apprentice
        self.abilities: list[Ability] = []
        self._phrases = load_phrases()
        self._last_command: Sentence | None = None
        self._noncanonical = itertools.cycle([False, True])

    @property
    def teaching(self) -> bool:
        return self.tutor.teaching or bool(self.apprentice.name)

    def respond(self, sentence: Sentence) -> None:
        """Raises RefusalError where the robot will not do it."""
        talk, words = self.talk, sentence.words
        intent = "" if sentence.guessed and talk.state != "listening" else self._phrases.intent(words)
        if any(ability.takes(sentence, intent) for ability in self.abilities):
            return
        state, pending = talk.state, talk.pending
        if state == "ready" and intent in _REPLIES and talk.grounding.forms.whole(words):
            self._command(sentence)  # a nod named "yes"
        elif state == "listening" and not intent:
            talk.settle().on_sentence(words)
        elif state == "confirming" and intent in ("agree", "disagree"):
            talk.settle()
            (pending.on_yes if intent == "agree" else pending.on_no)()
        elif state == "confirming" and self.teaching and not intent:
            talk.say("Please say yes or no.")
        elif state == "asking" and not sentence.guessed and (meaning := self._answer(pending, words)):
            talk.settle()
            talk.perform(meaning, pending.on_end, pending.order)
        elif self.apprentice.name:
            if intent not in ("test_actions", "cancel"):
                raise RefusalError('You are showing me a motion. Say "that is all" to end.')
            talk.settle()
            self.apprentice.end()
        else:
            talk.settle()
            self._take_up(sentence, intent, interrupts=state != "ready")

    def check(self, sentence: Sentence) -> None:
        """Refuse at once a command that would be refused for its words when its turn came."""
        if not (
            self.teaching or self._phrases.intent(sentence.words) or self._phrases.opening(sentence.words)[0]
        ):
            try:
                self._read(sentence)
            except RefusalError:
                self._last_command = sentence
                raise

    def read(self, words: Words) -> Reading:
        """The gate. Raises RefusalError for what is no command."""
        reader = self.lessons.reader(COMMANDS)
        readings = (ability.read(words, reader) for ability in self.abilities)
        return next(filter(None, readings), None) or reader.read(words)

    def overhear(self, words: Words) -> None:
        """Keep in mind, and nowhere else, what a correction may refer to."""
        self._last_command = Sentence(0, words, self.talk.now, guessed=True)

    def describe(self) -> None:
        self.talk.say(describe(self.talk, self.lessons.reader(DESCRIPTIONS), next(self._noncanonical)))

    def _take_up(self, sentence: Sentence, intent: str, interrupts: bool) -> None:
        opening, rest = self._phrases.opening(sentence.words)
        if ability := next((one for one in self.abilities if (intent or opening) in one.phrases), None):
            ability.serve(intent or opening, () if intent else rest, sentence)
        elif intent:
            self._serve(intent, interrupts)
        elif opening == "correct":
            self._correct(rest, sentence)
        elif opening == "show":
            self.tutor.enter("test_actions")
            self.apprentice.begin(rest, heard_surely=not sentence.guessed)
        elif opening == "replay" and not sentence.guessed:
            self.apprentice.replay(rest)
        elif opening == "delete":
            self._delete(rest)
        else:
            self._command(sentence)

    def _delete(self, name: Words) -> None:
        self.lessons.check_learning()
        lesson = next((one for one in reversed(self.lessons.taught) if one.example.words == name), None)
        if lesson:
            undo = partial(self.tutor.undo, lesson)
        elif name in self.apprentice.shown.sentences():
            undo = partial(self.apprentice.forget, name)
        else:
            raise RefusalError("I have no lesson of that name.")
        self.talk.confirm(f'Shall I forget "{" ".join(name)}"?', undo)

    def _forget_last(self) -> None:
        shown_at, name = self.apprentice.last_shown
        if name and shown_at >= self.tutor.learned_at:
            self._delete(name)
        else:
            self.tutor.forget()

    def _list(self) -> None:
        sentences = [
            *self.apprentice.shown.sentences(),
            *(lesson.example.words for lesson in self.lessons.taught),
        ]
        names = [f'"{" ".join(words)}"' for words in dict.fromkeys(sentences)]
        more = [f"{len(names) - _MOST_LISTED} more"] * (len(names) > _MOST_LISTED)
        self.talk.say(f"You taught me {listed(names[-_MOST_LISTED:] + more, 'and') or 'nothing yet'}.")

    def _command(self, sentence: Sentence) -> None:
        self._last_command = sentence
        meaning, sure = self._read(sentence)
        if sure and sentence.offered:
            self.talk.confirm(
                f'Did you say "{" ".join(sentence.words)}"?',
                partial(self.talk.perform, meaning),
                lambda: self.talk.say("Then please say it again."),
            )
            return
        if sure:
            self.talk.perform(meaning)
            return
        if not all(one.is_frame or self.talk.grounding.can_do(one) for one in meaning.predicates):
            raise RefusalError(NO_SENSE)

        def learn_and_do() -> None:
            self.tutor.learn(sentence.words, meaning)
            self.talk.perform(meaning)

        self.talk.confirm(
            f"Do you mean: {self.lessons.reader(COMMANDS).phrase(meaning) or plainly(meaning)}?",
            learn_and_do,
            lambda: self.talk.say('Then say "I meant", and put it another way.'),
        )

    def _read(self, sentence: Sentence) -> tuple[Meaning, bool]:
        reading = self.read(sentence.words)
        if sentence.guessed and not sentence.offered:
            raise RefusalError("I did not catch that.")
        return reading.meaning, reading.sure

    def _answer(self, pending: Pending, words: Words) -> Meaning | None:
        """The completed command, if these words answer the question and say nothing else."""
        answers = pending.question.answers if pending.question else {}
        lexicon = self.talk.grounding.language.lexicon
        content = lexicon.content(tuple(word for word in words if word in lexicon.words))
        said = {*content, *(word for word in words if word not in lexicon.words)}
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
        reading = self.read(meant)
        if not reading.sure:
            raise RefusalError("I am not sure of that either. Please put it more simply.")
        recent = last and last.words not in ((), meant) and correction.stamp - last.stamp <= _CORRECTABLE
        earlier = self._understood(last.words) if last and recent else None
        if not (last and recent) or (earlier and _misspoke(last.words, earlier, reading.meaning)):
            self._command(Sentence(correction.instruction, meant, correction.stamp, correction.guessed))
        elif earlier and earlier.sure and not (last.guessed or correction.guessed):
            self.tutor.overrule(last.words, reading.meaning)
        else:
            self.tutor.correct(last.words, reading.meaning, last.guessed, correction.guessed)

    def _understood(self, words: Words) -> Reading | None:
        try:
            return self.read(words)
        except RefusalError:
            return None

    def _serve(self, intent: str, interrupts: bool) -> None:
        talk, tutor = self.talk, self.tutor
        if intent in MODES:
            tutor.enter(intent)
            talk.say(_MODE_GREETINGS[intent])
        elif intent == "again" and tutor.teaching:
            tutor.show()
        elif intent == "forget" and (tutor.teaching or not interrupts):
            self._forget_last()
        elif intent == "list":
            self._list()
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
        elif intent in _REPLIES:
            talk.say("I am ready.")
        else:
            raise RefusalError("I cannot do that in this run.")


def _misspoke(words: Words, understood: Reading, meant: Meaning) -> bool:
    """Whoever says "left" and meant "right" misspoke; learning that would spoil the word."""
    parts = (lambda meaning: set(bare_words(meaning))) if understood.sure else arguments
    before, after = parts(understood.meaning), parts(meant)
    swapped = (before - after) & set(words) and after - before - set(words)
    return bool(swapped) or (understood.sure and understood.meaning == meant)
