"""Practice of a sentence's motion on the table that the options describe, with no robot."""

from linkbot.cores.practice.practising import Practice
from linkbot.dialogue.abilities.practising import settled
from linkbot.dialogue.lessons import COMMANDS
from linkbot.stack import parts
from linkbot.stack.dialogue import understanding
from linkbot.stack.setup import Setup
from linkbot.storage.practised import PracticeBook
from linkbot.values.words import split_words


def begin_practice(sentence: str, setup: Setup, seed: int = 0) -> Practice:
    """Raises RefusalError where the robot would refuse or ask."""
    grounding, lessons = understanding(setup)
    meaning = settled(lessons.reader(COMMANDS).read(split_words(sentence)), grounding, setup.objects)
    book = PracticeBook(setup.profile, setup.options.robot)
    return Practice(meaning, setup.objects, parts.planner(setup), setup.layout, book, seed)
