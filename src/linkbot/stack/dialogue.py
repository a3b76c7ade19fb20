"""Puts the supervisor together from the models, the corpus and the user's profile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from linkbot.body.skills import Skills
from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.forms import Forms
from linkbot.dialogue.grounding import Grounding
from linkbot.dialogue.lessons import COMMANDS, DESCRIPTIONS, Lessons
from linkbot.dialogue.lexicon import Lexicon
from linkbot.dialogue.readers import GrammarReader, MotionReader, Reader
from linkbot.dialogue.supervisor import Supervisor
from linkbot.dialogue.syllabus import Collection, Practice, read_actions
from linkbot.dialogue.tutor import Tutor
from linkbot.stack.models import choose_models
from linkbot.stack.parts import Setup
from linkbot.storage.corpus import read_corpus
from linkbot.storage.model_file import open_model
from linkbot.storage.profile import Profile
from linkbot.values.paths import CONFIG


@dataclass
class _Taught:
    sentences: list[str]


class Language:
    """What the robot understands before any lesson, and how that is tied to its table."""

    def __init__(self, setup: Setup) -> None:
        self._options = setup.options
        self.models = choose_models(setup.options)
        self._corpus = read_corpus(CONFIG / "corpora" / "bells.txt")
        files = [open_model(file).metadata("mtrnn", _Taught) for file in self.models.motions]
        self._taught = [tuple(sentence.split()) for file in files for sentence in file.sentences]
        forms = Forms(self._taught)
        self.lexicon = Lexicon(self._corpus, forms.vocabulary)
        skills = Skills(setup.robot, setup.layout).names
        self.grounding = Grounding(setup.layout, forms, skills, facing=setup.options.viewpoint == "user")

    def lessons(self) -> Lessons:
        commands: Callable[[], Reader] = partial(_grammar_reader, self.models.commands)
        if self.models.core == "mtrnn":
            commands = partial(MotionReader, self._taught, self._corpus)
        makers: dict[str, Callable[[], Reader]] = {
            COMMANDS: commands,
            DESCRIPTIONS: partial(_grammar_reader, self.models.descriptions),
        }
        return Lessons(Profile(self._options.profile), self._options.robot, makers, self._options.frozen)


def build_supervisor(setup: Setup) -> Supervisor:
    options, language = setup.options, Language(setup)
    talk, lessons = Conversation(setup.send, language.grounding), language.lessons()
    if options.collect:
        actions = read_actions(Path(options.collect_actions)) if options.collect_actions else []
        tutor = Tutor(talk, lessons, Collection(Path(options.collect), options.collect_speaker, actions))
        return Supervisor(talk, language.lexicon, lessons, tutor, opening="teach_actions")
    practice = Practice(lessons, most_actions=1 if language.models.core == "mtrnn" else 2)
    return Supervisor(talk, language.lexicon, lessons, Tutor(talk, lessons, practice))


def _grammar_reader(file: Path) -> Reader:
    from linkbot.storage.grammar_model import load_grammar

    return GrammarReader(load_grammar(file))
