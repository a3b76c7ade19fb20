"""Training a grammar from a corpus."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from linkbot.grammar.alignment import align
from linkbot.grammar.calibration import PRIOR, Weights, calibrate
from linkbot.grammar.comprehension import Comprehension
from linkbot.grammar.decoding import meaning_of
from linkbot.grammar.echo import EchoGrammar
from linkbot.grammar.frames.spans import has_phrases
from linkbot.grammar.frames.training import train_frames
from linkbot.grammar.lessons import Construction, Lessons
from linkbot.grammar.lexicon import Lexicon
from linkbot.grammar.linking import find_links
from linkbot.grammar.model import PRESETS, Grammar, check_size
from linkbot.grammar.paper import train_paper
from linkbot.grammar.production import train_production
from linkbot.grammar.reader import Reader
from linkbot.grammar.usage import Usage, passed_over
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words

# Calibration trains on parts of the corpus. These bound its cost.
_INNER_FOLDS = 4
_ENOUGH_TRIALS = 200
_MOST_INNER_EXAMPLES = 1000


def train_grammar(
    examples: Sequence[Example],
    seed: int = 0,
    preset: str = "tuned",
    *,
    speaks: bool = True,
    starter: Sequence[Example] = (),
) -> Grammar:
    """Cross-validation saves time with `speaks=False`, which leaves production untrained."""
    if preset not in (*PRESETS, "frames"):
        raise LinkbotError(f"There is no preset `{preset}` for a corpus; choose {' or '.join(PRESETS)}.")
    if not examples:
        raise LinkbotError("A grammar needs at least one example; add a `meaning ; sentence` line.")
    if preset == "frames" or (preset == "tuned" and has_phrases(examples)):
        return train_frames(examples, seed, starter)
    return (train_paper if preset == "paper" else train_echo)(examples, seed, speaks=speaks)


def train_echo(
    examples: Sequence[Example], seed: int = 0, *, calibrated: bool = True, speaks: bool = True
) -> EchoGrammar:
    for example in examples:
        check_size(example)
    links = find_links(examples, {}, free=lambda word: True)
    alignments = [align(example, links) for example in examples]
    lexicon, usage = Lexicon(), Usage()
    for example, actions in zip(examples, alignments, strict=True):
        lexicon.count(example, actions)
    aligned = [(example, actions) for example, actions in zip(examples, alignments, strict=True) if actions]
    for example, actions in aligned:
        usage.note(example.words, actions, lexicon)
    reader = Reader(lexicon, Comprehension(seed))
    reader.train(aligned)

    # What the words do not spell out, such as "dance" for three actions, is known by heart only.
    meanings: dict[Words, set[Meaning]] = defaultdict(set)
    for example in examples:
        meanings[example.words].add(example.meaning)
    idioms = [
        Construction(example, {})
        for example, actions in zip(examples, alignments, strict=True)
        if len(meanings[example.words]) == 1 and (not actions or passed_over(example.words, actions, lexicon))
    ]
    production = train_production(aligned if speaks else [], lexicon, seed)
    calibration = _calibration(examples, seed) if calibrated else PRIOR
    return EchoGrammar(lambda: list(examples), reader, usage, production, calibration, Lessons(idioms))


def _calibration(examples: Sequence[Example], seed: int) -> Weights:
    trials = []
    for taught, held_out in _inner_folds(examples, seed):
        grammar = train_echo(taught, seed, calibrated=False, speaks=False)
        for example in held_out:
            if reading := grammar.reader.read(example.words):
                right = meaning_of(reading.actions, grammar.lexicon) == example.meaning
                trials.append((grammar.weigh(example.words, reading)[1], right))
        if len(trials) >= _ENOUGH_TRIALS:
            break
    return calibrate(trials) if trials else PRIOR


def _inner_folds(examples: Sequence[Example], seed: int) -> Iterator[tuple[list[Example], list[Example]]]:
    """Whole speakers are held out where there are enough, as the robot will meet new ones."""
    chance = random.Random(seed)
    pool = chance.sample(list(examples), min(len(examples), _MOST_INNER_EXAMPLES))
    by_speaker = len({example.speaker for example in pool}) >= 3
    groups = [example.speaker if by_speaker else example.words for example in pool]
    folds = {group: number % _INNER_FOLDS for number, group in enumerate(dict.fromkeys(groups))}
    for fold in range(_INNER_FOLDS):
        taught = [example for example, group in zip(pool, groups, strict=True) if folds[group] != fold]
        held_out = [example for example, group in zip(pool, groups, strict=True) if folds[group] == fold]
        if taught and held_out:
            yield taught, held_out
