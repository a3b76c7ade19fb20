"""Inputs of any size for the speed table. Each is made once, in the working folder."""

import itertools
from functools import cache
from pathlib import Path

import bags
import grammar_languages
import numpy as np
import soundfile
from motion_tasks import Performer

from linkbot.api import grammar, motion
from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.body.steering import Steering
from linkbot.evaluation.motion.data import training_episodes
from linkbot.evaluation.stick_user import made_take, push
from linkbot.speech.audio import RATE
from linkbot.speech.voice import synthesise
from linkbot.storage.corpus import write_corpus
from linkbot.storage.profile import Profile

SEED = 77  # used nowhere in development
BELL_SENTENCES = ["hit red fast", "point green fast", "please ring the left bell quickly"]


def cycled(items, count):
    return list(itertools.islice(itertools.cycle(items), count))


def examples(count):
    return grammar_languages.corpus("english", speakers=max(1, count // 10), each=10, seed=SEED)[:count]


def sentences(count):
    return "\n".join(" ".join(example.words) for example in examples(count))


def meanings(count):
    return "\n".join(str(example.meaning) for example in examples(count))


def actions(count):
    return " and then ".join(cycled(["point to the guitar", "touch the violin"], count))


def errands(count):
    things, rooms = ["a chair", "my keys", "the blue towel", "some water"], ["studio", "hall", "kitchen"]
    lines = [f"bring me {thing} from the {room}" for thing in things for room in rooms]
    return "\n".join(cycled(lines, count))


def wishes(count):
    return [f"throw{number} = throw x{2 + number / 10}" for number in range(count)]


@cache
def throws():
    motion.write_demonstrations(folder := Path("throws-shown"), training_episodes("throws", SEED))
    return folder


@cache
def takes(count):
    steering, random = Steering(load_robot("nao"), load_layout("bells").table), np.random.default_rng(SEED)
    lessons = [(side, steering.raising(side), push(axis)) for side, axis in (("right", 1), ("left", 3))]
    made = [made_take(*lesson, random) for lesson in cycled(lessons, count)]
    motion.write_demonstrations(folder := Path(f"takes-{count}"), made)
    return folder


@cache
def corpus(count):
    write_corpus(file := Path(f"corpus-{count}.txt"), examples(count))
    return file


@cache
def demonstrations(count, verb="sign"):
    """Unrelated motions of 12 joints, each shown twice."""
    person = Performer(np.random.default_rng(SEED), 12, 30)
    person.random = np.random.default_rng([SEED, len(verb)])
    cases = [(f"{verb}{number}", person.path(4, 4), person.random.uniform(3, 6)) for number in range(count)]
    motion.write_demonstrations(folder := Path(f"{verb}-{count}"), person.task(cases, 2)[0])
    return folder


@cache
def motion_model(count):
    motion.save(file := Path(f"signs-{count}.safetensors"), motion.train(demonstrations(count)).model)
    return file


@cache
def recordings(count):
    files = [Path(f"speech-{number}.wav") for number in range(count)]
    for file, sentence in zip(files, cycled(BELL_SENTENCES, count), strict=True):
        soundfile.write(file, synthesise(sentence), RATE)
    return files


@cache
def session():
    bags.record(folder := Path("session"))
    return folder


@cache
def bag(minutes):
    bags.repeat(session(), folder := Path(f"bag-{minutes}"), 60 * minutes, bags.KINDS["objects"][2])
    return folder


@cache
def profile(count):
    taught = grammar.load("table").examples
    for example in taught[:count]:
        Profile(f"lessons-{count}").add("icub-commands", example)
    return f"lessons-{count}"


def action_list(count):
    (file := Path(f"actions-{count}.txt")).write_text(
        "\n".join(cycled(["point guitar", "point violin"], count))
    )
    return file
