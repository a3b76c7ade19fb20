"""Which actions the robot shows while it is taught, and where the sentences go."""

import itertools
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from linkbot.dialogue.lessons import COMMANDS, Lessons
from linkbot.dialogue.lexicon import bare_meaning
from linkbot.storage.atomic import write_atomically
from linkbot.storage.corpus import MOST_LINES, format_example, read_corpus
from linkbot.storage.lines import text_lines
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, parse_meaning
from linkbot.values.words import Words

# The paper's third experiment shows this many single and double actions.
_SINGLES, _DOUBLES = 5, 33


@dataclass(frozen=True)
class Exercise:
    meaning: Meaning
    prompt: str
    keep: Callable[[Words], object]
    # Objects and places that the sentence may name only if the meaning does, or the lesson would spoil them.
    names: Collection[str] = ()


def random_actions(actions: Sequence[Words], count: int, chance: random.Random) -> Meaning:
    picked = chance.sample(list(actions), min(count, len(actions)))
    return Meaning(tuple(bare_meaning(words).predicates[0] for words in picked))


class Practice:
    """Random actions without end. Each sentence becomes a lesson."""

    def __init__(self, lessons: Lessons, most_actions: int, names: Collection[str]) -> None:
        self._lessons, self._most_actions, self._names = lessons, most_actions, names
        self._chance = random.Random(len(lessons.taught))

    def exercises(self, actions: Sequence[Words]) -> Iterator[Exercise]:
        self._lessons.check_learning()
        return (self._exercise(actions) for _ in itertools.count())

    def _exercise(self, actions: Sequence[Words]) -> Exercise:
        meaning = random_actions(actions, self._chance.randint(1, self._most_actions), self._chance)
        return Exercise(
            meaning,
            "How would you ask for that?",
            partial(self._lessons.teach, COMMANDS, meaning),
            self._names,
        )


class Study:
    """One list of actions for every speaker. Each sentence goes to a corpus file, and none is learned."""

    def __init__(self, file: Path, speaker: str, meanings: Sequence[Meaning]) -> None:
        self._file, self._speaker, self._meanings = file, speaker, meanings
        self._saved()  # a file that is no corpus is reported before anyone speaks

    def exercises(self, actions: Sequence[Words]) -> Iterator[Exercise]:
        """Goes on from where this speaker left off."""
        done = [example.meaning for example in self._saved() if example.speaker == self._speaker]
        for meaning in self._meanings or _papers_list(actions):
            for prompt in ("Give me a simple command for that.", "Now a more elaborate one."):
                if meaning in done:
                    done.remove(meaning)
                else:
                    yield Exercise(meaning, prompt, partial(self._save, meaning))

    def _saved(self) -> list[Example]:
        return read_corpus(self._file) if self._file.exists() and self._file.stat().st_size else []

    def _save(self, meaning: Meaning, words: Words) -> None:
        saved = self._saved()
        # The file's own text is kept as it is, with any comments.
        lines = [self._file.read_text(encoding="utf-8").rstrip()] if saved else []
        if not saved or saved[-1].speaker != self._speaker:
            lines.append(f"### subject {self._speaker}")
        try:
            write_atomically(
                self._file, "\n".join([*lines, format_example(Example(meaning, words)), ""]).encode()
            )
        except OSError as error:
            raise RefusalError(f"I could not save that: {error.strerror}.") from error


def _papers_list(actions: Sequence[Words]) -> list[Meaning]:
    chance = random.Random(0)
    singles = [bare_meaning(words) for words in chance.sample(list(actions), min(_SINGLES, len(actions)))]
    return singles + [random_actions(actions, 2, chance) for _ in range(_DOUBLES)]


def read_actions(file: Path) -> list[Meaning]:
    """One meaning a line. Of a corpus line, the meaning is taken."""
    meanings = []
    for number, line in enumerate(text_lines(file, MOST_LINES), 1):
        try:
            if text := line.partition("#")[0].partition(";")[0].strip(", \t\n"):
                meanings.append(parse_meaning(text))
        except LinkbotError as error:
            raise LinkbotError(f"{file}, line {number}: {error}") from error
    if not meanings:
        raise LinkbotError(f"{file} lists no action; write one meaning a line, such as `put guitar left`.")
    return meanings
