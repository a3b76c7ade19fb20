"""Synthetic speakers and noise for the speech benchmarks.

Needs the programs espeak-ng and flite, and `pip install piper-tts`. Each clip is made once and kept.
"""

import functools
import hashlib
import subprocess
from pathlib import Path

import numpy as np
import soundfile

from linkbot.speech.audio import RATE, Converter, read_audio, to_samples
from linkbot.speech.voice import synthesise
from linkbot.values.paths import cache_folder

# Thresholds were chosen on the first group alone. John is in both, with other sentences and noise.
VOICES = {
    "development": ["piper:en_US-john-medium", "flite:awb", "flite:kal16", "espeak:en-gb-x-rp"],
    "scored": [
        "piper:en_US-ljspeech-medium",
        "piper:en_GB-cori-high",
        "piper:en_US-john-medium",
        "flite:slt",
        "flite:rms",
        "espeak:en-us",
    ],
}
NOISES = ("white", "pink", "motor")


def speak(text: str, voice: str) -> np.ndarray:
    """The speech alone, without the silence around it, at a fixed loudness."""
    file = cache_folder() / "benchmark-voices" / f"{hashlib.sha1(f'{voice} {text}'.encode()).hexdigest()}.wav"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        _record(text, *voice.split(":"), file)
    return trimmed(read_audio(file))


def trimmed(samples: np.ndarray) -> np.ndarray:
    wave = samples.astype(float)
    level = np.sqrt(np.convolve(wave**2, np.ones(160) / 160, "same"))
    loud = np.flatnonzero(level > level.max() / 50)
    wave = wave[loud[0] : loud[-1]]
    return wave * 2000 / wave.std()


def _record(text: str, engine: str, name: str, file: Path) -> None:
    if engine == "flite":
        subprocess.run(["flite", "-voice", name, "-t", text, "-o", file], check=True)
    elif engine == "espeak":
        soundfile.write(file, synthesise(text, name), RATE)
    else:
        voice = _piper(name)
        wave = np.concatenate(
            [chunk.audio_int16_array for chunk in voice.synthesize(text.capitalize() + ".")]
        )
        soundfile.write(file, Converter(voice.config.sample_rate, 1).convert(wave, last=True), RATE)


@functools.cache
def _piper(name: str):
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    file = f"en/{name.replace('-', '/')}/{name}.onnx"
    hf_hub_download("rhasspy/piper-voices", file + ".json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", file))


def noise(kind: str, length: int, rng: np.random.Generator) -> np.ndarray:
    """Of unit power. A motor is a wavering whine with its harmonics, over pink noise."""
    wave = rng.normal(size=length)
    if kind != "white":
        hertz = np.maximum(np.fft.rfftfreq(length, 1 / RATE), 50)
        wave = np.fft.irfft(np.fft.rfft(wave) / np.sqrt(hertz), length)
    if kind == "motor":
        seconds = np.arange(length) / RATE
        phase = 2 * np.pi * np.cumsum(rng.uniform(150, 400) * (1 + 0.05 * np.sin(3 * seconds))) / RATE
        whine = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 9))
        wave = wave / wave.std() + whine / whine.std()
    return wave / wave.std()


def in_noise(
    wave: np.ndarray, rng: np.random.Generator, decibels: float = 10, before: float = 1.0
) -> np.ndarray:
    """`wave` from `speak`, with noise from `before` seconds ahead of it until 2 s after it."""
    padded = np.pad(wave, (int(before * RATE), 2 * RATE))
    return to_samples(padded + noise(rng.choice(NOISES), len(padded), rng) * 2000 * 10 ** (-decibels / 20))
