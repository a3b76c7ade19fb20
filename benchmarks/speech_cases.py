"""What the synthetic speakers say: taught sentences with other contents, and talk that must be rejected."""

from pathlib import Path

import numpy as np

from linkbot.dialogue.phrases import load_phrases
from linkbot.values.words import Words, split_words

# A word is replaced by another of its group, so most commands are sentences that were never taught.
GROUPS = [
    ("red", "green", "blue"),
    ("left", "right"),
    ("slowly", "fast", "quickly"),
    ("guitar", "violin", "trumpet"),
]

# Model-written. {0} is a colour, {1} a side and {2} a speed.
NOT_COMMANDS = [
    "don't hit the {0} bell {2}",
    "don't hit {0} {2}",
    "do not point at the {1} bell {2}",
    "never hit the {0} bell {2}",
    "please don't ring the {0} bell {2}",
    "hit the yellow bell {2}",
    "point at the black bell {2}",
    "hit the white one {2}",
    "hit brown {2}",
    "I hit the {0} bell yesterday",
    "I hit the {0} bell {2}",
    "he hit the {1} bell {2}",
    "did you hit the {0} bell {2}",
    "it can't hit the {0} bell {2}",
    "hit the {0} bell {2} later",
    "hit the {0} bell not so fast",
    "lift the {0} bell {2}",
    "hit the {0} box {2}",
    "what time is lunch today",
    "the battery is on top of the shelf",
    "I think the camera is still starting",
    "that was a really good spot",
]


def taught_sentences(corpus: Path) -> list[Words]:
    lines = [line.partition("#")[0] for line in corpus.read_text(encoding="utf-8").splitlines()]
    return [split_words(line.partition(";")[2]) for line in lines if ";" in line]


def with_answers(taught: list[Words]) -> list[Words]:
    """As the dialogue gives them to the recogniser: with its own phrases, and each word alone."""
    return [
        *load_phrases().sentences,
        *taught,
        *((word,) for word in sorted({word for sentence in taught for word in sentence})),
    ]


def commands(taught: list[Words], count: int, rng: np.random.Generator) -> list[Words]:
    known = {word for sentence in taught for word in sentence}
    made = []
    for index in rng.choice(len(taught), count, replace=False):
        swap = {}
        for group in GROUPS:
            words = [word for word in group if word in known]
            swap |= dict(zip(words, rng.permutation(words).tolist(), strict=True))
        made.append(tuple(swap.get(word, word) for word in taught[index]))
    return made


def not_commands(rng: np.random.Generator) -> list[str]:
    return [text.format(*(rng.choice(group) for group in GROUPS[:3])) for text in NOT_COMMANDS]
