"""One sentence with its meaning: a line of a corpus, or a lesson."""

from dataclasses import dataclass

from linkbot.values.meaning import Meaning
from linkbot.values.words import Words


@dataclass(frozen=True)
class Example:
    meaning: Meaning
    words: Words
    speaker: str = ""  # empty where the corpus names none
