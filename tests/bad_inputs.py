"""Damaged, foreign and oversized files, each with the command that gets it and the words of its refusal.

tests/cli/test_refusals.py checks the sentences, and benchmarks/refusals.py the time and the memory.
"""

import json
import os
import pickle
import shutil
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy
import soundfile
import zstandard
from mcap.data_stream import RecordBuilder
from mcap.records import Chunk, Header
from mcap.writer import MCAP0_MAGIC

from linkbot.storage.bags.writer import BagWriter
from linkbot.values.paths import MODELS

STORED = Path(__file__).parent / "stored"
MOTIONS, GRAMMAR = MODELS / "bells.safetensors", MODELS / "scenes.safetensors"
NOISE = np.random.default_rng(0).bytes(4000)
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60))
ENTITIES = "".join(f'<!ENTITY a{n} "&a{n - 1};&a{n - 1};">' for n in range(1, 60))
GIB = 1 << 30


@dataclass(frozen=True)
class Case:
    command: str  # {} stands for the file; it runs in the file's folder, which is also XDG_DATA_HOME
    file: str
    make: Callable[[Path], object]
    says: str

    def lay(self, folder: Path) -> list[str]:
        """Write the file, and give the command's arguments."""
        (folder / self.file).parent.mkdir(parents=True, exist_ok=True)
        self.make(folder / self.file)
        names = {"{}": self.file, "SENTENCE": "hit red fast", "MOTIONS": MOTIONS, "GRAMMAR": GRAMMAR}
        return [str(names.get(word, word)) for word in self.command.split()]


def holding(content):
    return lambda file: file.write_bytes(content.encode() if isinstance(content, str) else content)


def sparse(size, start=b""):
    return lambda file: (file.write_bytes(start), os.truncate(file, size))


def remodelled(model, metadata=None, **changes):
    def make(file):
        with safetensors.safe_open(model, "np") as source:
            header = source.metadata() | (metadata or {})
        arrays = safetensors.numpy.load_file(model)
        arrays |= {name: change(arrays[name]) for name, change in changes.items()}
        safetensors.numpy.save_file(arrays, file, header)

    return make


def relabelled(array, **claims):
    """The motion model, with other claims in its header about one array."""

    def make(file):
        content = MOTIONS.read_bytes()
        end = 8 + struct.unpack_from("<Q", content)[0]
        header = json.loads(content[8:end])
        header[array] |= claims
        file.write_bytes(struct.pack("<Q", len(text := json.dumps(header).encode())) + text + content[end:])

    return make


def episode(make, listed=1):
    def lay(file):
        (file.parent / "demos.csv").write_text("file,sentence\n" + f"{file.name},wave\n" * listed)
        make(file)

    return lay


def hours_of_joints(file):
    with file.open("w") as stream:
        stream.write("time,a,b,c,d,e,f,g,h\n")
        stream.writelines(f"{row / 50},0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8\n" for row in range(2 * 3600 * 50))


def wav_header(seconds):
    size = 2 * 16000 * seconds
    layout = struct.pack("<IHHIIHH", 16, 1, 1, 16000, 32000, 2, 16)
    return b"RIFF" + struct.pack("<I", 36 + size) + b"WAVEfmt " + layout + b"data" + struct.pack("<I", size)


@cache
def zstd_zeros():
    """8 GiB in 260 kB."""
    return zstandard.compress(bytes(1 << 26)) * 128


@cache
def zlib_zeros():
    """1 GiB in 1 MB."""
    packer = zlib.compressobj()
    first, again = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * 1023


def swollen_chunk(file):
    builder = RecordBuilder()
    Header("ros2", "").write(builder)
    Chunk("zstd", zstd_zeros(), 1, 0, 0, 8 * GIB).write(builder)
    file.write_bytes(MCAP0_MAGIC + builder.end())


def bag(attachments=None, heard=b"\0\1\0\0\3\0\0\0hi\0"):
    def make(folder):
        writer = BagWriter(folder, attachments or {})
        writer.add("/heard", "std_msgs/String", 1, heard() if callable(heard) else heard)
        writer.close()

    return make


def recalibrated(old, new):
    def make(file):
        shutil.copy(STORED / "profile/calibration/nao.yaml", file)
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    return make


def _cases(command, file, **kinds):
    return {name: Case(command, file, make, says) for name, (make, says) in kinds.items()}


CASES = {
    **_cases(
        "imagine SENTENCE --model {}",
        "model.safetensors",
        model_empty=(holding(""), "not a whole linkbot model"),
        model_pickle=(holding(pickle.dumps({"weights": [1.0]})), "not a whole linkbot model"),
        model_cut_short=(holding(MOTIONS.read_bytes()[:-100]), "not a whole linkbot model"),
        model_foreign=(holding(safetensors.numpy.save({"w": np.ones(3)})), "lacks the field"),
        model_newer=(remodelled(MOTIONS, {"format_version": "2"}), "newer linkbot"),
        model_nan=(remodelled(MOTIONS, weights=lambda weights: weights * np.nan), "NaN"),
        model_overflowing=(remodelled(MOTIONS, weights=lambda weights: weights.astype(float) * 1e200), "NaN"),
        model_absurd_shape=(relabelled("weights", shape=[1 << 40, 1 << 20]), "not a whole linkbot model"),
        model_absurd_and_empty=(remodelled(MOTIONS, prompts=lambda _: np.zeros((1 << 40, 0))), "damaged"),
        model_scalar=(remodelled(MOTIONS, prompts=lambda _: np.array(1.0)), "damaged"),
        model_complex=(remodelled(MOTIONS, weights=lambda weights: weights.astype(np.complex64)), "type"),
        model_nested=(remodelled(MOTIONS, {"joints": "[" * 100_000}), "not a whole linkbot model"),
        model_huge_header=(sparse(GIB, struct.pack("<Q", GIB - 8)), "not a whole linkbot model"),
        model_huge=(sparse(8 * GIB), "limit of 1 GiB"),
    ),
    **_cases(
        "parse {}",
        "model.safetensors",
        grammar_of_motions=(holding(MOTIONS.read_bytes()), "of kind mtrnn"),
        grammar_nan=(remodelled(GRAMMAR, production=lambda weights: weights * np.nan), "NaN"),
        grammar_garbled=(remodelled(GRAMMAR, knowledge=lambda packed: packed[::-1].copy()), "damaged"),
        grammar_seed=(remodelled(GRAMMAR, {"seed": "-1"}), "damaged"),
        grammar_inflating=(
            remodelled(GRAMMAR, knowledge=lambda _: np.frombuffer(zlib_zeros(), "u1")),
            "limit",
        ),
    ),
    **_cases(
        "train {} --out new.safetensors",
        "corpus.txt",
        corpus_empty=(holding(""), "no example"),
        corpus_binary=(holding(NOISE), "UTF-8"),
        corpus_prose=(holding("Dear all,\nhere is the corpus.\n"), "line 1"),
        corpus_third_column=(holding("wave ; wave ; checked\n" * 3), "third column"),
        corpus_swapped=(holding("push the drum ; push drum\n" * 3), "sentences first"),
        corpus_endless_line=(sparse(200 << 20), "limit of 100,000 characters"),
        corpus_endless_lines=(holding("\n" * 5_000_000), "lines"),
        corpus_long_sentence=(holding("wave ; " + "wave " * 500), "400 words"),
        corpus_huge=(sparse(8 * GIB), "limit of 256 MiB"),
    ),
    **_cases(
        "train {} --out new.safetensors",
        "1.hrc",
        huric_entities=(holding(f'<!DOCTYPE a [<!ENTITY a0 "x">{ENTITIES}]><a>&a59;</a>'), "HuRIC"),
    ),
    **_cases(
        "train . --out new.safetensors",
        "wave.csv",
        episode_binary=(episode(holding(NOISE)), "UTF-8"),
        episode_cut_short=(episode(holding("time,a,b\n0,0,0\n1,0.5")), "row 3"),
        episode_nan=(episode(holding("time,a\n0,0\n1,nan\n")), "not a finite number"),
        episode_open_quote=(episode(holding('time,a\n0,"0\n' + "1,0\n" * 50_000)), "quotes"),
        episode_endless_line=(episode(sparse(200 << 20)), "limit of 100,000 characters"),
        episode_endless_lines=(episode(holding("time,a\n" + "\n" * 5_000_000)), "limit of 400,000 lines"),
        episode_wide=(episode(holding("time" + "".join(f",j{n}" for n in range(9999)))), "1,000 columns"),
        episode_hours=(episode(hours_of_joints), "limit of 300 s"),
        episode_huge=(episode(sparse(GIB)), "limit of 256 MiB"),
        episodes_huge_together=(episode(sparse(100 << 20), listed=50), "limit of 4 GiB"),
        episodes_too_many=(episode(holding(""), listed=20_001), "from 1 to 20000"),
    ),
    **_cases(
        "transcribe {}",
        "speech.wav",
        audio_empty=(holding(""), "as audio"),
        audio_foreign=(holding("file,sentence\n" * 100), "as audio"),
        audio_cut_short=(holding(wav_header(1)[:30]), "as audio"),
        audio_nan=(lambda file: soundfile.write(file, np.full(99, np.nan), 16000, "FLOAT"), "not numbers"),
        audio_rate=(lambda file: soundfile.write(file, np.zeros(99), 1), "1 Hz"),
        audio_hours=(sparse(44 + 32000 * 36_000, wav_header(36_000)), "60 minutes"),
    ),
    **_cases("export {} --out new", "run.bag", bag_ros1=(holding("#ROSBAG V2.0\n"), "ROS 1")),
    **_cases("export {} --out new", "run.db3", bag_foreign=(holding(NOISE), "no messages")),
    **_cases(
        "export {} --out new",
        "run.mcap",
        bag_absurd_record=(holding(MCAP0_MAGIC + struct.pack("<BQ", 1, 1 << 60)), "no messages"),
        bag_inflating_chunk=(swollen_chunk, "times its size"),
    ),
    **_cases(
        "export {} --out new",
        "run.mcap.zstd",
        bag_inflating_file=(lambda file: file.write_bytes(zstd_zeros()), "times its size"),
    ),
    **_cases(
        "export {} --out new.csv",
        "run",
        bag_inflating_message=(bag(heard=zstd_zeros), "times its size"),
        bag_aliases=(bag({"linkbot.yaml": MERGES.encode()}), "100,000 values"),
    ),
    **_cases(
        "imagine SENTENCE",
        "linkbot/default/calibration/nao.yaml",
        yaml_binary=(holding(NOISE), "not valid"),
        yaml_foreign=(holding("image_width: 640\n"), "unknown field"),
        yaml_python=(holding("layout: !!python/name:math.pi\n"), "not valid"),
        yaml_date=(holding("layout: 2020-13-45\n"), "not valid"),
        yaml_aliases=(holding(ALIASES), "100,000 values"),
        yaml_merges=(holding(MERGES), "100,000 values"),
        yaml_holding_itself=(holding("layout: &a [*a]\n"), "100,000 values"),
        yaml_nested=(holding("- " * 400_000), "32 levels"),
        yaml_huge=(sparse(8 * GIB), "limit of 1 MiB"),
        yaml_nan=(recalibrated("radius: 0.03", "radius: .nan"), "no finite number"),
        yaml_negative=(recalibrated("radius: 0.03", "radius: -0.03"), "metres"),
    ),
    **_cases(
        "imagine SENTENCE",
        "linkbot/default/practice/nao/a.safetensors",
        practice_cut_short=(holding(MOTIONS.read_bytes()[:500]), "a.safetensors"),
    ),
    **_cases("lessons", "linkbot/default/format", profile_garbled=(holding(NOISE), "not valid")),
}
