"""Corpus files in Hinaut's text format: one `meaning ; sentence` a line."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from linkbot.grammar.frames.spans import has_phrases
from linkbot.storage.atomic import write_atomically
from linkbot.storage.huric import is_huric, read_huric
from linkbot.storage.lines import text_lines
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate, parse_meaning, reworded, without_repeat_digit
from linkbot.values.paths import CONFIG
from linkbot.values.words import Words, split_words

MOST_LINES = 1_000_000

_SPEAKER = re.compile(r"###\s*(?:subject|speaker)\b[\s:]*(.*)", re.IGNORECASE)
_SECTION = re.compile(r"<(/?)([\w ]+)>\s*(?:#.*)?")
# The meaning may hold `;` and `#` inside quotes.
_LINE = re.compile(r'((?:"(?:[^"\\]|\\.)*"|[^";#])*);([^#]*)(?:#.*)?')
# A spreadsheet may put both cells in quotes, or only a meaning that holds quotes.
_CELLS = re.compile(r'"((?:[^"]|"")*)";"((?:[^"]|"")*)"|"([^"]*=""(?:[^"]|"")*)";(.*)')
_THIRD_CELL = re.compile(r'[^;#"]*;[^;#]*;[\s;]*[^\s;#]')
_NUMBER = re.compile(r"^\d+[.)]\s+")
_WORD_ORDER = re.compile(r"<o>.*?</o>")
_KEPT = re.compile(r'"([^\s"]+\d)"')


def read_corpus(path: Path) -> list[Example]:
    """Every example of a file, or of a HuRIC folder. A bad line raises LinkbotError with its number."""
    if path.is_dir() or (path.is_file() and is_huric(path)):
        return read_huric(path)
    examples = []
    speaker = ""
    lines = _lines(path)
    # Hinaut's files have prose and a list of closed-class words around their data.
    tagged = any(line.lower().startswith("<train data>") for line in lines)
    section = "" if tagged else "train data"
    for number, line in enumerate(lines, 1):
        if named := _SPEAKER.fullmatch(line):
            speaker = named[1]
        elif tag := _SECTION.fullmatch(line):
            section = ("" if tagged else "train data") if tag[1] else tag[2].lower()
        elif _holds_example(line, section):
            try:
                examples.append(parse_example(line, speaker))
            except LinkbotError as error:
                raise LinkbotError(f"{path}, line {number}: {error}") from error
    if not examples:
        raise LinkbotError(f"{path} holds no example; write one `meaning ; sentence` on each line.")
    if len(examples) >= 3 and sum(map(bool, map(_THIRD_CELL.match, lines))) > len(examples) / 2:
        raise LinkbotError(f"{path} seems to have a third column; delete it, or start its cells with `#`.")
    if len(examples) >= 3 and sum(map(_looks_swapped, examples)) > len(examples) / 2:
        raise LinkbotError(f"{path} seems to have its sentences first; write `meaning ; sentence`.")
    if has_phrases(examples):
        return [replace(example, meaning=reworded(example.meaning, _as_words)) for example in examples]
    if any(predicate.roles for example in examples for predicate in example.meaning.predicates):
        return examples
    return [replace(example, meaning=_without_frames(example.meaning)) for example in examples]


def read_starter() -> list[Example]:
    """The shipped household commands, from which a corpus of the same frames also learns."""
    return read_corpus(CONFIG / "corpora" / "household.txt")


def parse_example(line: str, speaker: str = "") -> Example:
    line = unicodedata.normalize("NFKC", line if ";" in line else line.replace("\t", ";", 1))
    if cells := _CELLS.fullmatch(line):
        line = ";".join(cell for cell in cells.groups() if cell is not None).replace('""', '"')
    parts = _LINE.fullmatch(line)
    if parts is None:
        raise LinkbotError(
            "There is no `;` after the meaning, or a quote is left open; write `meaning ; sentence`."
        )
    if '="' in parts[2]:
        raise LinkbotError("There is a named role after the `;`; write `meaning ; sentence`.")
    meaning = parse_meaning(_WORD_ORDER.sub("", _NUMBER.sub("", parts[1])))
    words = _sentence(parts[2])
    if not words:
        raise LinkbotError("There is no sentence after the `;`; write `meaning ; sentence`.")
    return Example(meaning, words, speaker)


def format_example(example: Example) -> str:
    """One corpus line. The speaker is no part of it: `write_corpus` puts that on a line above."""
    words = (word if without_repeat_digit(word) == word else f'"{word}"' for word in example.words)
    return f"{example.meaning} ; {' '.join(words)}"


def write_corpus(path: Path, examples: Iterable[Example]) -> None:
    lines = []
    speaker = ""
    for example in examples:
        if example.speaker != speaker:
            speaker = example.speaker
            lines.append(f"### subject {' '.join(speaker.split())}")
        lines.append(format_example(example))
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def _lines(path: Path) -> list[str]:
    if not path.is_file():
        raise LinkbotError(f"There is no corpus file {path}; check the name.")
    # Files that were joined have a byte order mark each.
    return [line.replace("\ufeff", "").strip() for line in text_lines(path, MOST_LINES)]


def _holds_example(line: str, section: str) -> bool:
    if not line.strip("; \t") or line.startswith("#") or split_words(line) == ("meaning", "sentence"):
        return False
    # Hinaut's test sections may list sentences with no meaning.
    return section == "train data" or (section == "test data" and ";" in line.partition("#")[0])


def _as_words(phrase: str) -> str:
    return " ".join(split_words(phrase.replace(" 's", "'s"))) or phrase


def _without_frames(meaning: Meaning) -> Meaning:
    """In a corpus that names no role, `Wave` is no frame, and its capital is ignored like any other."""
    return Meaning(tuple(Predicate(p.name.lower()) if p.is_frame else p for p in meaning.predicates))


def _looks_swapped(example: Example) -> bool:
    """Whether the meaning holds every word of the sentence, and more."""
    return set(example.words) < set(split_words(str(example.meaning)))


def _sentence(text: str) -> Words:
    """Words without their repeat digits. A word in quotes, such as "box1", keeps its digit."""
    words: list[str] = []
    for index, part in enumerate(_KEPT.split(text)):
        words += split_words(part) if index % 2 else map(without_repeat_digit, split_words(part))
    return tuple(words)
