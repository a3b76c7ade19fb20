"""Transcribing a whole recording."""

from collections.abc import Iterator

import numpy as np

from linkbot.speech.activity import FRAME
from linkbot.speech.audio import RATE, Samples
from linkbot.speech.hearing import LONGEST_SPEECH, Recogniser

QUIET_FRAMES = 30


def transcribe(recogniser: Recogniser, samples: Samples, open_vocabulary: bool = False) -> str:
    """Empty unless all of its speech is accepted: half a sentence can mean the opposite of the whole."""
    words: list[str] = []
    for piece in _pieces(samples):
        stream = recogniser.begin(open_vocabulary)
        stream.add(piece)
        heard = stream.conclude()
        if heard.free_words and not heard.words:
            return ""
        words += heard.words
    return " ".join(words)


def _pieces(samples: Samples) -> Iterator[Samples]:
    """Cut a long recording where it is quietest."""
    longest = int(LONGEST_SPEECH * RATE)
    while len(samples) > longest:
        loudness = samples[longest // 2 : longest].astype(np.float32).reshape(-1, FRAME).var(axis=1)
        quietest = int(np.convolve(loudness, np.ones(QUIET_FRAMES), "valid").argmin())
        piece, samples = np.split(samples, [longest // 2 + (quietest + QUIET_FRAMES // 2) * FRAME])
        yield piece
    yield samples
