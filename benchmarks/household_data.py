"""The fixed parts of HuRIC, and the recogniser's alternatives for its commands in noise."""

import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from speech_voices import speak

from linkbot.speech import whisper
from linkbot.speech.audio import RATE
from linkbot.speech.hearing import Heard
from linkbot.speech.noise import in_noise
from linkbot.speech.recognisers import load_recogniser
from linkbot.storage.huric import huric_files, read_huric
from linkbot.values.example import Example
from linkbot.values.paths import cache_folder
from linkbot.values.words import Words, split_words


@dataclass(frozen=True)
class Command:
    example: Example
    development: bool  # only these were read, or scored, while the grammar was designed
    scene: set[str]  # the names of the things on its semantic map


def read_commands(folder: Path) -> list[Command]:
    commands = []
    for file in huric_files(folder):
        names = ElementTree.parse(file).iterfind(".//attribute[@name='lexical_references']/value")
        scene = {" ".join(split_words(name.text or "")) for name in names}
        commands += [Command(e, zlib.crc32(file.stem.encode()) % 5 < 3, scene) for e in read_huric(file)]
    return commands


def hear(taught: list[Words], spoken: list[Words], voices: list[str], decibels: float) -> list[Heard]:
    """The voices take turns. Results are kept until the sentences or the recogniser's code change."""
    code = [file.read_text() for file in sorted(Path(whisper.__file__).parent.glob("*.py"))]
    key = hashlib.sha1(repr((taught, spoken, voices, decibels, code)).encode()).hexdigest()
    file = cache_folder() / "benchmark-alternatives" / f"{key}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    done = len(file.read_text().splitlines())
    recogniser = load_recogniser("whisper", taught) if done < len(spoken) else None
    for number, words in list(enumerate(spoken))[done:]:
        text, voice = " ".join(words), voices[number % len(voices)]
        rng = np.random.default_rng(zlib.crc32(f"{voice} {text}".encode()))
        stream = recogniser.begin()
        # As much noise before and after as the Listener would hand on.
        stream.add(in_noise(speak(text, voice), rng, decibels, before=0.3)[: -int(1.8 * RATE)])
        heard = stream.conclude()
        with file.open("a") as lines:
            print(json.dumps([heard.words, heard.free_words, list(heard.alternatives.items())]), file=lines)
    return [
        Heard(tuple(words), tuple(free), alternatives={tuple(each): score for each, score in alternatives})
        for words, free, alternatives in map(json.loads, file.read_text().splitlines())
    ]
