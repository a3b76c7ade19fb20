"""What a replay should come to: what the recording shows, or what a file of expected results says."""

from dataclasses import dataclass, replace
from pathlib import Path

from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.recordings.sheets import Line, Sheet
from linkbot.evaluation.recordings.trials import RESPONSES, Trial
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.meaning import parse_meaning
from linkbot.values.words import split_words

_NOTHING = ("none", "-")
_WORDS = ("words", "sentence", "heard")


@dataclass(frozen=True)
class Expected:
    """None is not checked."""

    sentence: str  # by which it is shown, and found among the replayed ones
    words: str | None = None
    meaning: str | None = None
    response: str | None = None
    touched: frozenset[str] | None = None
    motion: Motion | None = None


def as_recorded(trial: Trial, touches_known: bool) -> Expected:
    """What a cut-off motion touched depends on the very moment, so that is left open."""
    return Expected(
        trial.words,
        trial.words,
        trial.meaning if trial.response else None,
        trial.response if trial.response not in ("", "unfinished") else None,
        frozenset(trial.touched) if touches_known and trial.response == "done" else None,
        trial.motion,
    )


def read_expected(file: Path, recording: Recording) -> list[Expected]:
    """One for each recorded instruction. For a bag of sound alone, the file's rows as they stand."""
    sheet = Sheet(file, *_WORDS, "instruction", "meaning", "response", "outcome", "touched")
    lines = [line for line in sheet.lines() if line.is_about(recording.bag.path)]
    # In an export, `outcome` holds the experimenter's own words.
    response = "response" if "response" in sheet.columns else "outcome"
    rows = [_expected(line, response) for line in lines]
    if all(row == Expected("") for row in rows):
        raise LinkbotError(
            f"{file} expects nothing of {recording.bag.path}; "
            "give it rows with the columns words, meaning, response or touched."
        )
    if not (trials := recording.trials):
        return rows
    if "instruction" in sheet.columns or (len(rows) != len(trials) and not all(row.sentence for row in rows)):
        sheet.require("instruction")
        places = [line.instruction(len(trials)) - 1 for line in lines]
    else:
        places = _places(lines, [row.sentence for row in rows], trials)
    expected = [Expected(trial.words) for trial in trials]
    for count, (line, row, place) in enumerate(zip(lines, rows, places, strict=True)):
        if place in places[:count]:
            raise line.fault(f"instruction {place + 1} has another row further up; keep one")
        expected[place] = replace(row, sentence=trials[place].words)
    return expected


def _places(lines: list[Line], sentences: list[str], trials: list[Trial]) -> list[int]:
    """A row for every instruction may correct their words. Fewer rows are found by their words, in order."""
    if len(lines) == len(trials):
        return list(range(len(trials)))
    left, places = iter(trials), []
    for line, sentence in zip(lines, sentences, strict=True):
        found = next((one for one in left if split_words(one.words) == split_words(sentence)), None)
        if found is None:
            raise line.fault(f"'{sentence[:60]}' does not come next in the bag; add the column `instruction`")
        places.append(found.number - 1)
    return places


def _expected(line: Line, response_column: str) -> Expected:
    words = next(filter(None, (line[column] for column in _WORDS)), "")
    response, touched = line.keyword(response_column), line.keyword("touched")
    if response not in ("", *RESPONSES):
        raise line.fault(f"'{response[:40]}' is no response; choose from {', '.join(RESPONSES[:-1])}")
    meaning = line["meaning"] or None
    try:
        meaning = meaning and ("" if meaning.lower() in _NOTHING else str(parse_meaning(meaning)))
    except LinkbotError as error:
        raise line.fault(f"t{str(error)[1:-1]}") from error
    things = frozenset(touched.replace(",", " ").replace(";", " ").split()) - set(_NOTHING)
    return Expected(
        words,
        words or None,
        meaning,
        response if response in RESPONSES[:-1] else None,
        things if touched else None,
    )
