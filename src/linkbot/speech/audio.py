"""Audio from files and streams, brought to the one form that the recognisers take."""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from linkbot.values.errors import LinkbotError

RATE = 16000
LOWEST_RATE, HIGHEST_RATE = 8000, 384_000
MOST_CHANNELS = 64
LONGEST_FILE = 3600  # seconds

Samples = NDArray[np.int16]
"""Mono, at RATE."""


def to_samples(wave: NDArray[np.floating]) -> Samples:
    """Round and clip a wave that is already on the 16-bit scale."""
    return np.clip(np.rint(wave), -32768, 32767).astype(np.int16)


class Converter:
    """Mixes down and resamples a stream, block by block, with no seam between blocks."""

    def __init__(self, rate: int, channels: int) -> None:
        if not (LOWEST_RATE <= rate <= HIGHEST_RATE and 1 <= channels <= MOST_CHANNELS):
            raise LinkbotError(
                f"Audio at {rate} Hz with {channels} channels cannot be used; "
                f"give {LOWEST_RATE} to {HIGHEST_RATE} Hz and 1 to {MOST_CHANNELS} channels."
            )
        self._channels = channels
        # The higher qualities hold back more audio, which delays a spoken stop.
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1, quality="LQ")
        self._rest: NDArray = np.zeros(0, np.int16)

    def convert(self, interleaved: NDArray, last: bool = False) -> Samples:
        """A block may end in the middle of a frame. `last` also gives what the resampler holds back."""
        values = np.concatenate([self._rest, np.ravel(interleaved)])
        whole = len(values) - len(values) % self._channels
        self._rest = values[whole:]
        mono = values[:whole].reshape(-1, self._channels).mean(axis=1, dtype=np.float32)
        return to_samples(self._resampler.resample_chunk(mono, last) if self._resampler else mono)


def read_audio(path: Path | str) -> Samples:
    """Read WAV, FLAC, Ogg, MP3 or AIFF."""
    try:
        with Path(path).open("rb") as stream, soundfile.SoundFile(stream) as file:
            if file.frames > LONGEST_FILE * file.samplerate:
                raise LinkbotError(f"It is longer than {LONGEST_FILE // 60} minutes; split it.")
            converter = Converter(file.samplerate, file.channels)
            parts = []
            while len(block := file.read(1 << 18, dtype="float32")):
                if not np.isfinite(block).all():
                    raise LinkbotError("It holds samples that are not numbers; export it again.")
                parts.append(converter.convert(block * 32768))
            return np.concatenate([*parts, converter.convert(np.zeros(0), last=True)])
    except LinkbotError as error:
        raise LinkbotError(f"Cannot use {path}: {str(error)[0].lower()}{str(error)[1:]}") from error
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".").lower()
        raise LinkbotError(
            f"Cannot read {path} as audio ({cause}); save it as WAV, FLAC, Ogg or MP3."
        ) from error
    except OSError as error:
        raise LinkbotError(
            f"Cannot read {path} ({error.strerror}); give the path of an audio file."
        ) from error
