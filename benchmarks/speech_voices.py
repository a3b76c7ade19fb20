"""Synthetic speakers for the speech benchmarks.

Needs the programs espeak-ng and flite, and `pip install piper-tts`. Each clip is made once and kept.
"""

import functools
import hashlib
import subprocess
from pathlib import Path

import numpy as np
import soundfile

from linkbot.speech.audio import RATE, Converter, read_audio
from linkbot.speech.noise import trimmed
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


def speak(text: str, voice: str) -> np.ndarray:
    """The speech alone, without the silence around it, at a fixed loudness."""
    file = cache_folder() / "benchmark-voices" / f"{hashlib.sha1(f'{voice} {text}'.encode()).hexdigest()}.wav"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        _record(text, *voice.split(":"), file)
    return trimmed(read_audio(file))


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
