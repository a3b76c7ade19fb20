"""Learning from the user: the paper's teaching modes, corrections, and undoing a lesson."""

import itertools
import math
from collections.abc import Iterator
from functools import partial

from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.describing import row
from linkbot.dialogue.lessons import COMMANDS, DESCRIPTIONS, Lessons
from linkbot.dialogue.lexicon import arguments
from linkbot.dialogue.phrases import load_phrases
from linkbot.dialogue.readers import plainly
from linkbot.dialogue.syllabus import Exercise, Practice, Study
from linkbot.dialogue.turns import mode_machine
from linkbot.storage.profile import Lesson
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.words import Words

# Teaching ends when this many actions in a row turn out to be impossible.
_MOST_FAILURES = 8


class Tutor:
    def __init__(self, talk: Conversation, lessons: Lessons, syllabus: Practice | Study) -> None:
        self._talk, self._lessons, self._syllabus = talk, lessons, syllabus
        self._modes = mode_machine()
        self._exercises: Iterator[Exercise] = iter(())
        self._exercise: Exercise | None = None
        self._shown: Meaning | None = None
        self._failures = 0
        self.learned_at = -math.inf
        self.finished = False  # the syllabus has no more exercises

    @property
    def mode(self) -> str:
        return str(self._modes.state)

    @property
    def teaching(self) -> bool:
        return self.mode.startswith("teach")

    def enter(self, mode: str) -> None:
        if mode == "teach_actions":
            if not (actions := self._talk.grounding.possible_actions(self._talk.objects)):
                raise RefusalError("I see nothing to show an action with.")
            self._exercises = self._syllabus.exercises(actions)
        elif mode == "teach_scenes":
            self._lessons.check_learning()
            self._exercises = self._scene_exercises()
        self._exercise, self._shown, self._failures = None, None, 0
        self._modes.trigger(mode)

    def advance(self) -> None:
        """Set the next exercise. Called when the robot has nothing else to do."""
        try:
            self._exercise = next(self._exercises, None)
            if self._exercise is None:
                self.finished = True
                self.enter("test_actions")
                self._talk.say("That was the last one. Thank you.")
            elif self.mode == "teach_scenes" or self._exercise.meaning == self._shown:
                self._ask(self._exercise)
            else:
                self.show()
        except RefusalError:
            self.enter("test_actions")
            raise

    def show(self) -> None:
        if (exercise := self._exercise) and self.mode == "teach_actions":
            self._talk.say(f"Watch: {plainly(exercise.meaning)}.")
            self._talk.perform(exercise.meaning, partial(self._shown_to_user, exercise))
        elif exercise:
            self._ask(exercise)

    def correct(
        self, sentence: Words, meaning: Meaning, sentence_guessed: bool, meaning_guessed: bool
    ) -> None:
        """Learn what the last sentence meant, and do it. What the recogniser guessed is read back first."""
        talk, frozen, layout = self._talk, self._lessons.frozen, self._talk.grounding.layout
        named, said, meant = {*layout.names, *layout.places}, set(sentence), arguments(meaning)
        unknown = said.difference(*self._lessons.reader(COMMANDS).sentences)
        # The recogniser also accepts the dialogue's own words, and so can take "fast" for "test".
        misheard = sentence_guessed or not unknown.isdisjoint(itertools.chain(*load_phrases().sentences))
        if not meaning_guessed and named & said - meant and named & meant - said:
            talk.perform(meaning)  # "boop the left one" must not come to mean the red one
        elif meaning_guessed or (misheard and not frozen):
            question = f"Do you mean: {plainly(meaning)}?" if frozen else _offer(sentence, meaning)
            talk.confirm(
                question, partial(self._learn_and_do, sentence, meaning), partial(talk.say, "All right.")
            )
        elif not unknown and named & meant - said:
            self.overrule(sentence, meaning)  # "put the drum" need not always mean on the left
        else:
            if frozen:
                talk.say("I am frozen, so I will not remember that.")
            self._learn_and_do(sentence, meaning)

    def overrule(self, sentence: Words, meaning: Meaning) -> None:
        """Do what was meant. Only the user knows whether the sentence was misread, or a slip."""
        do = partial(self._talk.perform, meaning)
        if self._lessons.frozen:
            do()
        else:
            self._talk.confirm(_offer(sentence, meaning), partial(self._learn_and_do, sentence, meaning), do)

    def _learn_and_do(self, sentence: Words, meaning: Meaning) -> None:
        self.learn(sentence, meaning)
        self._talk.perform(meaning)

    def learn(self, sentence: Words, meaning: Meaning) -> None:
        if not self._lessons.frozen:
            self._lessons.teach(COMMANDS, meaning, sentence)
            self.learned_at = self._talk.now
            self._talk.say(f'I learned that "{" ".join(sentence)}" means {plainly(meaning)}.')

    def forget(self) -> None:
        self._lessons.check_learning()
        if not self._lessons.taught:
            raise RefusalError("I have no lesson to forget.")
        lesson = self._lessons.taught[-1]
        if lesson in self._lessons.fresh:
            self.undo(lesson)
        else:
            question = f'Shall I forget "{" ".join(lesson.example.words)}", from an earlier time?'
            self._talk.confirm(question, partial(self.undo, lesson))

    def undo(self, lesson: Lesson) -> None:
        self._lessons.forget(lesson)
        self._talk.say(f'I forgot "{" ".join(lesson.example.words)}".')

    def _shown_to_user(self, exercise: Exercise, finished: bool) -> None:
        self._failures = 0 if finished else self._failures + 1
        if finished:
            self._shown = exercise.meaning
            self._ask(exercise)
        elif self._failures >= _MOST_FAILURES:
            self.enter("test_actions")
            self._talk.say("I cannot show anything on this table, so the lesson is over.")

    def _ask(self, exercise: Exercise) -> None:
        self._talk.listen(exercise.prompt, partial(self._check, exercise))

    def _check(self, exercise: Exercise, words: Words) -> None:
        if strangers := [
            word for word in words if word in exercise.names and word not in arguments(exercise.meaning)
        ]:
            again = f'This one is about: {plainly(exercise.meaning)}. Please say it without "{strangers[0]}".'
            self._talk.listen(again, partial(self._check, exercise))
            return

        def keep() -> None:
            exercise.keep(words)
            self.learned_at = self._talk.now
            self._talk.say("Saved.")

        self._talk.confirm(f'I heard "{" ".join(words)}". Is that right?', keep, partial(self._ask, exercise))

    def _scene_exercises(self) -> Iterator[Exercise]:
        """Each pair of neighbours in turn, from both ends, on the table as it is by then."""
        for number in itertools.count():
            pairs = [pair for pair in itertools.pairwise(row(self._talk)) if pair[0] != pair[1]]
            if not pairs:
                raise RefusalError("I need to see two different objects for that.")
            pair = pairs[number // 2 % len(pairs)]
            relation = Predicate("right", pair[::-1]) if number % 2 else Predicate("left", pair)
            meaning = Meaning((relation,))
            prompt = "Tell me where the {} is, beside the {}.".format(*relation.arguments)
            yield Exercise(
                meaning,
                prompt,
                partial(self._lessons.teach, DESCRIPTIONS, meaning),
                self._talk.grounding.layout.names,
            )


def _offer(sentence: Words, meaning: Meaning) -> str:
    return f'Shall I learn that "{" ".join(sentence)}" means {plainly(meaning)}?'
