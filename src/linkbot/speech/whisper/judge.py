"""When to believe that taught words were said. A bias must never turn one sentence into another.

All margins are differences of log-probability, in nats.
"""

from dataclasses import replace

import numpy as np

from linkbot.speech.vocabulary import differences, likeness
from linkbot.speech.whisper.decoder import Decoder, Path, Tokens
from linkbot.speech.whisper.kernels import Floats
from linkbot.values.words import split_words

# By how much a transcript with untaught words may beat the taught one, if it has
ALIKE_WORDS = 3.5  # words that look like the taught ones: "belt" for "bell"
OTHER_WORDS = 1.0  # other words in their place
EXTRA_WORDS = -0.5  # a word more, or a word less
SINGLE_WORD = 0.5  # any word, where one was heard alone
ALIKE = 0.45

# By how much the taught sentence must beat another taught one that has
RIVAL_OTHER = 1.2  # another word: "right" for "red"
RIVAL_EXTRA = 2.0  # a word more
SAME_WORD = 0.66  # likeness from which two words count as one: "slow" and "slowly"

SLIGHT = frozenset({"a", "an", "the", "at", "to", "on", "in"})  # mishearing one of these changes nothing

LEAST_SCORE, LEAST_SCORE_A_WORD = -4.5, -0.25

# Without the prompt:
NEGATION = -3.0  # the most log-probability that a skipped "don't", "not" or "never" may have
SKIPPED = 1.5  # by how much the sentence may gain from one more word
SURPRISE = 7.5  # by how much an unlike token may beat a taught one


def clear_winner(paths: list[Path], strict: bool) -> Path | None:
    """The best taught path, unless another comes too near. `strict` gives taught words no head start."""
    best = max((path for path in paths if path.taught), key=lambda path: path.rank, default=None)
    if best is None or best.score < LEAST_SCORE + LEAST_SCORE_A_WORD * len(best.words):
        return None
    for path in paths:
        if path.taught and path is not best:
            if best.rank - path.rank < _lead_needed(best, path):
                return None
        elif path is not best and path.score - best.score > min(
            _allowance(best, path), 0 if strict else np.inf
        ):
            return None
    return best


def _allowance(taught: Path, free: Path) -> float:
    if len(taught.words) == 1:
        return SINGLE_WORD if len(free.words) <= 2 else EXTRA_WORDS
    allowance = ALIKE_WORDS
    for ours, theirs in differences(taught.words, free.words):
        if not (ours and theirs):
            return EXTRA_WORDS
        if likeness(ours, theirs) < ALIKE and not SLIGHT.issuperset(ours + theirs):
            allowance = OTHER_WORDS
    return allowance


def _lead_needed(best: Path, rival: Path) -> float:
    lead = 0.0
    if len(best.words) == 1 and len(set(rival.words)) == 1:
        return lead
    for ours, theirs in differences(best.words, rival.words):
        # Whisper skips faint words far more often than it invents them, so a shorter rival is no threat.
        if theirs and not SLIGHT.issuperset(ours + theirs) and likeness(ours, theirs) < SAME_WORD:
            lead = max(lead, RIVAL_OTHER if ours else RIVAL_EXTRA)
    return lead


def holds_without_prompt(path: Path, plain: Decoder, tokens: Tokens) -> bool:
    """The prompt can make Whisper deaf to a word, so the sentence is read through once more without it."""
    path = replace(path)
    rows = plain.follow(path)
    pauses = [*tokens.marks, tokens.end]
    for place, (token, row) in enumerate(zip([*path.tokens, tokens.end], rows, strict=True)):
        negation = np.logaddexp.reduce(row[tokens.negations])
        if negation > NEGATION and token not in tokens.negations and len(path.words) > 1:
            return False
        rival = int(row.argmax())
        surprise = row[rival] - np.logaddexp.reduce(row[pauses if token in pauses else [token]])
        ours, theirs = tokens.decode((token,)), tokens.decode((rival,))
        if surprise < SKIPPED or ours.lower() == theirs.lower():
            continue
        if token in pauses:
            if set(path.tokens[place:]) <= set(pauses):  # the speech goes on past the sentence's end
                return False
            continue
        if surprise > SURPRISE and likeness(split_words(ours), split_words(theirs)) < ALIKE:
            return False
        between_words = (
            ours.startswith(" ") and theirs.startswith(" ") and theirs.strip().lower() not in SLIGHT
        )
        if between_words and _gain(path, place, rival, rows, plain, tokens) > SKIPPED:
            return False
    return True


def _gain(path: Path, place: int, extra: int, rows: Floats, plain: Decoder, tokens: Tokens) -> float:
    """How much likelier the next two tokens become with `extra` put before them."""
    following = path.tokens[place : place + 2]
    without = sum(rows[place + step, token] for step, token in enumerate(following))
    lowered = tokens.encode(tokens.decode(following).lower())
    floor = without + SKIPPED
    return plain.score(
        Path(path.tokens[:place], slots=path.slots[:place]), rows[place], [extra, *lowered], floor
    ) - float(without)
