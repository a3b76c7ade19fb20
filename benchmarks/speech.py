"""Accuracy and delay of speech recognition, each beside its target.

python benchmarks/speech.py words DATA/speech-commands
python benchmarks/speech.py commands config/corpora/bells.txt
python benchmarks/speech.py stop DATA/speech-commands
python benchmarks/speech.py resources
"""

import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click
import numpy as np
import psutil
import speech_cases as cases
from speech_voices import VOICES, speak

from linkbot.dialogue.lessons import COMMANDS
from linkbot.dialogue.readers import Reading
from linkbot.dialogue.rescoring import choose
from linkbot.speech.audio import RATE, read_audio, to_samples
from linkbot.speech.files import transcribe
from linkbot.speech.listener import Listener, Stop, Utterance
from linkbot.speech.noise import in_noise, noise, trimmed
from linkbot.speech.recognisers import load_recogniser
from linkbot.speech.vocabulary import differences
from linkbot.stack.dialogue import understanding
from linkbot.stack.options import make_options
from linkbot.stack.setup import Setup
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning
from linkbot.values.paths import CONFIG
from linkbot.values.words import Words, split_words

BELLS = CONFIG / "corpora" / "bells.txt"
TEN_WORDS = ("yes", "no", "up", "down", "left", "right", "on", "off", "stop", "go")
BLOCK = 480  # 30 ms, as from a microphone

# Two wordings mean the same if they differ only in these.
FILLERS = {
    "the",
    "a",
    "at",
    "to",
    "toward",
    "towards",
    "one",
    "bell",
    "that",
    "your",
    "please",
    "and",
    "now",
    "nao",
}
FILLERS |= {"hey", "ok", "okay", "hello", "robot", "thanks", "thank", "you", "for", "me"}
SYNONYMS = {"slow": "slowly", "quick": "quickly"}

split = click.option("--split", type=click.Choice(list(VOICES)), default="scored", show_default=True)
model = click.option("--model", default="")


def report(name: str, figure: str, target: str = "") -> None:
    print(f"{name:<58}{figure:>22}   {target}", flush=True)


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} = {np.mean(hits):.1%}"


def delays(seconds: list[float]) -> str:
    return "{:.2f} s, {:.2f} s".format(*np.percentile(seconds, [50, 95])) if seconds else "none"


def listen(listener: Listener, samples: np.ndarray) -> list[tuple[float, object]]:
    """Each event with the time at which it would come live: a block waits for the CPU time before it."""
    events, clock = [], 0.0
    for start in range(0, len(samples), BLOCK):
        now, began = (start + BLOCK) / RATE, time.thread_time()
        fresh = listener.feed(samples[start : start + BLOCK], now)
        clock = max(clock, now) + time.thread_time() - began
        events += [(clock, event) for event in fresh]
    return events + [(clock, event) for event in listener.flush(clock)]


def accepted(events: list[tuple[float, object]]) -> list[tuple[float, str]]:
    return [(clock, event.text) for clock, event in events if isinstance(event, Utterance) and event.text]


def stops(events: list[tuple[float, object]]) -> list[float]:
    return [clock for clock, event in events if isinstance(event, Stop)]


def gist(text: str) -> tuple[str, ...]:
    return tuple(SYNONYMS.get(word, word) for word in text.split() if word not in FILLERS)


def outcomes(read: Callable[[Words], Reading], text: str, events: list[tuple[float, object]]) -> list[str]:
    """What the robot does, without the alternatives and with them. The scene has no say."""

    def meaning_of(sentence: str) -> Meaning | None:
        with suppress(RefusalError):
            return read(split_words(sentence)).meaning

    heard = next((event for _, event in events if isinstance(event, Utterance)), Utterance("", "", 0, 0))
    meant, taken = meaning_of(text), meaning_of(heard.text)
    alone = f"acts {'rightly' if taken == meant else 'wrongly'}" if taken else "refuses"
    choice = choose(heard.alternatives, read, lambda meaning: 0)
    if choice and not choice.bears_out(split_words(heard.text)):
        return [alone, f"asks {'rightly' if choice.meaning == meant else 'wrongly'}"]
    return [alone, alone]


def speakers(files: list[Path], split: str) -> list[Path]:
    """A checksum of each speaker's id puts them in one half or the other."""
    half = list(VOICES).index(split)
    return [file for file in sorted(files) if zlib.crc32(file.stem.split("_")[-3].encode()) % 2 == half]


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=Path)
@split
@model
def words(folder: Path, split: str, model: str) -> None:
    """Real voices saying one word each."""
    recogniser = load_recogniser("whisper", [(word,) for word in TEN_WORDS], model, answers=())
    began = time.perf_counter()
    files = speakers(
        [file for name in (*TEN_WORDS, "other-words") for file in folder.glob(f"{name}/*.wav")], split
    )
    heard = [(file.parent.name, transcribe(recogniser, read_audio(file))) for file in files]
    report("Time a clip", f"{(time.perf_counter() - began) / len(files):.3f} s")
    report("Words right", share([said == text for said, text in heard if said in TEN_WORDS]), "93%")
    report("Other words let in", share([bool(text) for said, text in heard if said not in TEN_WORDS]), "4%")
    silences = [bool(transcribe(recogniser, read_audio(file))) for file in folder.glob("silence/*.wav")]
    report("Silences let in", share(silences))


@main.command()
@click.argument("corpus", type=Path)
@click.option("--count", default=40, help="Commands a voice.")
@click.option("--voice", "only", multiple=True, help="Only the voices with this in their name.")
@click.option("--decibels", default=10.0, help="Of speech above noise.")
@click.option("--talk/--no-talk", default=True, help="Also say what is no command; it is about bells.")
@split
@model
def commands(
    corpus: Path, count: int, only: tuple[str, ...], decibels: float, talk: bool, split: str, model: str
) -> None:
    """Whole sentences in noise, through the Listener."""
    taught = cases.taught_sentences(corpus)
    recogniser = load_recogniser("whisper", cases.with_answers(taught), model)
    known = {word for sentence in taught for word in sentence}
    options = make_options({"frozen": True, "robot": "nao" if corpus.stem == "bells" else "icub"})
    read = understanding(Setup(options, print, float))[1].reader(COMMANDS).read
    answers: dict[str, list[list[str]]] = {"command": [], "other talk": []}
    right, exact, changed, let_in, false_stops, waits = [], [], [], [], [], []
    for voice in (name for name in VOICES[split] if not only or any(part in name for part in only)):
        rng = np.random.default_rng(zlib.crc32(f"{split} {voice}".encode()))
        for text in map(" ".join, cases.commands(taught, count, rng)):
            wave = speak(text, voice)
            events = listen(Listener(recogniser, stopwatch=time.thread_time), in_noise(wave, rng, decibels))
            heard = " ".join(each for _, each in accepted(events))
            answers["command"].append(outcomes(read, text, events))
            right.append(gist(heard) == gist(text))
            exact.append(heard == text)
            # A sentence that only lacks a word brings a question; one with another word may move the arm.
            changed.append(any(new for _, new in differences(gist(text), gist(heard))))
            false_stops.append(bool(stops(events)))
            if right[-1]:
                waits.append(accepted(events)[-1][0] - 1 - len(wave) / RATE)
            else:
                click.echo(f"  {voice}: {text} -> {[event for _, event in events]}", err=True)
        report(f"Right, {voice}", share(right[-count:]))
        for text in cases.not_commands(rng) if talk else ():
            events = listen(
                Listener(recogniser, stopwatch=time.thread_time), in_noise(speak(text, voice), rng, decibels)
            )
            answers["other talk"].append(outcomes(read, text, events))
            # The dialogue knows words such as "never"; a text that keeps one is refused by the gate.
            let_in.append(any(known.issuperset(each.split()) for _, each in accepted(events)))
            false_stops.append(bool(stops(events)))
            if let_in[-1] or false_stops[-1]:
                click.echo(f"  {voice}: {text} -> {[event for _, event in events]}", err=True)
    report("Commands right", share(right), "97%")
    report("Commands right word for word", share(exact))
    report("Commands accepted with a wrong word", share(changed), "0")
    if talk:
        report("Other talk turned into the corpus's words", share(let_in), "0")
    for said, pairs in answers.items():
        for outcome in sorted({outcome for pair in pairs for outcome in pair}):
            counts = ", ".join(str(column.count(outcome)) for column in zip(*pairs, strict=True))
            report(f"On {said} it {outcome}: plain, rescored", counts)
    report("Sentences taken for a stop", share(false_stops))
    report("End of speech to Utterance: median, p95", delays(waits), "0.5 s")


@main.command()
@click.argument("folder", type=Path)
@split
@model
def stop(folder: Path, split: str, model: str) -> None:
    """Real and synthetic voices saying "stop": alone, inside a sentence, and over the robot's voice."""
    recogniser = load_recogniser("whisper", cases.taught_sentences(BELLS), model)
    rng = np.random.default_rng(list(VOICES).index(split))
    real = [trimmed(read_audio(file)) for file in speakers(list(folder.glob("stop/*.wav")), split)]
    said = [*real, *(speak("stop", voice) for voice in VOICES[split])]
    robot = speak("I cannot see a green bell on the table.", "espeak:en-us")
    talk = speak("hit the red bell", VOICES[split][0])
    situations = {
        "alone": lambda word: (word, len(word)),
        "inside a sentence": lambda word: (np.concatenate([talk, word, talk]), len(talk) + len(word)),
        "over the robot, 20 dB louder": lambda word: over(word, robot / 10, rng),
        "over the robot, 6 dB louder": lambda word: over(word, robot / 2, rng),
        "over the robot, as loud": lambda word: over(word, robot, rng),
    }
    for name, arrange in situations.items():
        waits = []
        for word in said:
            wave, end = arrange(word)
            listener = Listener(recogniser, stopwatch=time.thread_time)
            listener.set_robot_speaking("robot" in name, 0.0)
            times = stops(listen(listener, in_noise(wave, rng)))
            waits += [clock - 1 - end / RATE for clock in times if clock > 1 + (end - len(word)) / RATE][:1]
        report(f"Stop heard, {name}", share([index < len(waits) for index in range(len(said))]))
        report("  word's end to Stop: median, p95", delays(waits), "0.5 s")


def over(word: np.ndarray, robot: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    start = rng.integers(RATE // 2, len(robot) - 3 * RATE // 2)
    return robot + np.pad(word, (start, len(robot) - start - len(word))), start + len(word)


@main.command()
@model
def resources(model: str) -> None:
    """Start-up, memory and CPU, in this process."""
    process = psutil.Process()
    taught = cases.taught_sentences(BELLS)
    recogniser = load_recogniser("whisper", taught, model)
    report("Process start to ready", f"{time.time() - process.create_time():.2f} s", "2.5 s")
    rng = np.random.default_rng(0)
    many = [
        tuple(rng.permutation([*sentence, f"word{rng.integers(200)}"]).tolist()) for sentence in taught * 40
    ]
    for sentences in (many, taught):
        began = time.perf_counter()
        recogniser.set_sentences(sentences)
        report(f"set_sentences, {len(sentences)} sentences", f"{time.perf_counter() - began:.2f} s")
    del many
    chat = np.concatenate([speak(text, "espeak:en-us") for text in cases.not_commands(rng)])
    for name, wave in (("room noise", noise("pink", 20 * RATE, rng) * 300), ("unbroken talk", chat)):
        began = time.process_time()
        listen(Listener(recogniser, stopwatch=time.thread_time), to_samples(wave))
        report(f"Share of a core in {name}", f"{(time.process_time() - began) * RATE / len(wave):.1%}")
    report("Memory (RSS)", f"{process.memory_info().rss / 1e6:.0f} MB", "300 MB")


if __name__ == "__main__":
    main()
