"""What the robot understands before any lesson: its models' words and sentence forms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from linkbot.dialogue.forms import Forms
from linkbot.dialogue.lexicon import Lexicon, bare_meaning
from linkbot.dialogue.readers import GrammarReader, MotionReader, Reader
from linkbot.storage.corpus import read_corpus
from linkbot.storage.model_file import open_model
from linkbot.values.example import Example
from linkbot.values.paths import CONFIG


@dataclass(frozen=True)
class Models:
    core: str
    motions: tuple[Path, ...]
    commands: Path
    descriptions: Path


@dataclass
class _Taught:
    sentences: list[str]


class Language:
    def __init__(self, choose_models: Callable[[], Models]) -> None:
        self._choose_models = choose_models
        self._corpus = read_corpus(CONFIG / "corpora" / "bells.txt")
        self.reload()

    def reload(self) -> None:
        """Follow the model files, after a motion was learned or forgotten."""
        self.models = self._choose_models()
        files = [open_model(file).metadata("mtrnn", _Taught) for file in self.models.motions]
        self.forms = Forms([[tuple(sentence.split()) for sentence in file.sentences] for file in files])
        self.lexicon = Lexicon(self._corpus, self.forms.vocabulary)

    def command_reader(self) -> Reader:
        if self.models.core == "mtrnn":
            return MotionReader(self.forms, self.lexicon, self._corpus)
        reader = _grammar_reader(self.models.commands)
        reader.learn(self._new_to(reader.sentences))
        return reader

    def description_reader(self) -> Reader:
        return _grammar_reader(self.models.descriptions)

    def _new_to(self, sentences: Sequence[tuple[str, ...]]) -> list[Example]:
        """The names of learned motions that a grammar has no words for."""
        known = {word for sentence in sentences for word in sentence}
        return [
            Example(bare_meaning(words), words)
            for words in self.forms.sentences
            if not known.issuperset(words)
        ]


def _grammar_reader(file: Path) -> Reader:
    from linkbot.storage.grammar_model import load_grammar  # the mtrnn core may never need it

    return GrammarReader(load_grammar(file))
