"""The model file of a grammar: its readouts, what it counted, and what it was taught."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from linkbot.grammar.calibration import Weights
from linkbot.grammar.comprehension import SHAPES, Comprehension
from linkbot.grammar.echo import EchoGrammar
from linkbot.grammar.frames.chain import States
from linkbot.grammar.frames.cues import Cues
from linkbot.grammar.frames.model import FrameGrammar
from linkbot.grammar.frames.network import Network, restored, shapes, shrunk
from linkbot.grammar.frames.usage import Usage as FrameUsage
from linkbot.grammar.lessons import Construction, Lessons
from linkbot.grammar.lexicon import Lexicon
from linkbot.grammar.model import Grammar, Preset
from linkbot.grammar.ordering import Ordering
from linkbot.grammar.paper import Layout, PaperGrammar, array_shapes
from linkbot.grammar.production import UNITS, WORDS, Production
from linkbot.grammar.reader import Reader
from linkbot.grammar.usage import Usage
from linkbot.storage.model_file import ModelFile, open_model, save_model
from linkbot.values.example import Example

KIND = "esn"
_MOST_UNPACKED = 128 << 20  # bytes


@dataclass(frozen=True)
class _Settings:
    preset: Preset


@dataclass(frozen=True)
class _Header:
    vocabulary: tuple[str, ...]
    seed: Annotated[int, msgspec.Meta(ge=0)]
    settings: _Settings


@dataclass(frozen=True)
class _Knowledge:
    lexicon: Lexicon
    ordering: Ordering
    usage: Usage
    calibration: Weights
    lessons: list[Construction]
    spoken_words: list[str]
    spoken_glue: int
    canonical_orders: dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class _Frames:
    cues: Cues
    roles: dict[str, list[str]]
    names: dict[str, list[str]]
    usage: FrameUsage
    by_heart: list[Example]


def save_grammar(path: Path, grammar: Grammar) -> None:
    knowledge: _Knowledge | _Frames | Layout
    if isinstance(grammar, FrameGrammar):
        network = grammar.network
        arrays = shrunk(network.weights)
        names = {readout: list(cues) for readout, cues in network.names.items()}
        by_heart = [Example(meaning, words) for words, meaning in grammar.by_heart.items()]
        knowledge = _Frames(network.cues, network.states.roles, names, grammar.usage, by_heart)
    elif isinstance(grammar, EchoGrammar):
        production = grammar.production
        arrays = grammar.reader.network.readouts | {"production": production.readout}
        lessons = list(grammar.lessons)
        knowledge = _Knowledge(
            grammar.lexicon,
            grammar.reader.ordering,
            grammar.usage,
            grammar.calibration,
            lessons,
            production.words,
            production.glue,
            production.orders,
        )
    else:
        assert isinstance(grammar, PaperGrammar)
        arrays, knowledge = grammar.arrays, grammar.layout
    packed = {"knowledge": _packed(knowledge), "examples": _packed(grammar.examples)}
    save_model(
        path, KIND, _Header(grammar.vocabulary, grammar.seed, _Settings(grammar.preset)), arrays | packed
    )


def load_grammar(path: Path) -> Grammar:
    file = open_model(Path(path))
    header = file.metadata(KIND, _Header)
    examples = partial(_unpacked, file, "examples", file.array("examples"), list[Example])
    if header.settings.preset == "frames":
        return _load_frames(file, header.seed, examples)
    if header.settings.preset == "paper":
        layout = _unpacked(file, "knowledge", file.array("knowledge"), Layout)
        arrays = {name: file.array(name, shape) for name, shape in array_shapes(layout).items()}
        return PaperGrammar(header.seed, examples, layout, arrays)
    known = _unpacked(file, "knowledge", file.array("knowledge"), _Knowledge)
    network = Comprehension(header.seed, {name: file.array(name, shape) for name, shape in SHAPES.items()})
    readout = file.array("production", (WORDS + len(known.spoken_words), UNITS))
    production = Production(
        header.seed, known.spoken_words, known.spoken_glue, known.canonical_orders, readout
    )
    reader = Reader(known.lexicon, network, known.ordering)
    return EchoGrammar(examples, reader, known.usage, production, known.calibration, Lessons(known.lessons))


def _load_frames(file: ModelFile, seed: int, examples: Callable[[], list[Example]]) -> FrameGrammar:
    known = _unpacked(file, "knowledge", file.array("knowledge"), _Frames)
    states = States(known.roles)
    names = {readout: {cue: row for row, cue in enumerate(cues, 1)} for readout, cues in known.names.items()}
    weights = restored({name: file.array(name, shape) for name, shape in shapes(states, names).items()})
    by_heart = {example.words: example.meaning for example in known.by_heart}
    return FrameGrammar(seed, examples, Network(known.cues, states, names, weights), known.usage, by_heart)


def _packed(value: object) -> np.ndarray:
    return np.frombuffer(zlib.compress(msgspec.json.encode(value)), np.uint8)


def _unpacked[T](file: ModelFile, name: str, packed: np.ndarray, schema: type[T]) -> T:
    try:
        content = zlib.decompressobj().decompress(packed.tobytes(), _MOST_UNPACKED)
        if len(content) == _MOST_UNPACKED:
            raise file.damaged(f"the array `{name}` unpacks to over the limit of 128 MiB")
        return msgspec.json.decode(content, type=schema)
    except (zlib.error, msgspec.DecodeError) as error:
        raise file.damaged(f"the array `{name}` cannot be read: {error}") from error
