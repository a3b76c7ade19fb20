"""Synthetic tasks quite unlike the bells, with uneven demonstrations and the exact motions to score on."""

import itertools
from dataclasses import dataclass

import numpy as np

from linkbot.motion.gestures import SENTENCES, demonstrate, gesture
from linkbot.values.episode import Episode, Motion
from linkbot.values.words import split_words


@dataclass
class Performer:
    """Shows a path (a function from phase to radians from rest) exactly, or as a person would."""

    random: np.random.Generator
    joints: int
    rate: float
    noise: float = 0.01

    def __post_init__(self):
        self.rest = self.random.uniform(-1, 1, self.joints)

    def path(self, bends, moving, size=0.8):
        """A random smooth path on some of the joints, from rest to rest."""
        weights = self.random.normal(0, size / bends**0.5, (bends, self.joints))
        weights[:, self.random.permutation(self.joints)[moving:]] = 0
        waves = np.pi * np.arange(1, bends + 1)
        return lambda phase: np.sin(np.outer(phase, waves)) @ weights * np.sin(np.pi * phase)[:, None]

    def show(self, sentence, path, seconds, scene=None, exact=False):
        slip = 0 if exact else 1
        seconds *= 1 + slip * self.random.uniform(-0.15, 0.15)
        times = np.linspace(0, seconds, round(seconds * self.rate) + 1)
        times[1:-1] += slip * self.random.uniform(-0.3, 0.3, len(times) - 2) / self.rate
        phase = times / seconds
        phase += slip * self.random.normal(0, 0.025, 2) @ np.sin(np.pi * np.outer([1, 2], phase))
        poses = self.rest + path(phase) * (1 + slip * self.random.normal(0, 0.04))
        poses += slip * self.random.normal(0, 2 * self.noise, self.joints)
        poses += slip * self.random.normal(0, self.noise, poses.shape)
        motion = Motion(tuple(f"j{number}" for number in range(self.joints)), times, poses)
        name = f"{self.random.integers(1 << 40):x}.csv"
        return Episode(name, split_words(sentence), motion, scene or {})

    def task(self, cases, repeats, held_out=()):
        taught = [self.show(*case) for case in cases if case[0] not in held_out for _ in range(repeats)]
        return taught, [self.show(*case, exact=True) for case in cases]


def gestures(random):
    """16 gestures of 7 joints at 30 Hz, 3 repeats; 4 of the 16 never shown"""
    held_out = [SENTENCES[4 * verb + mix] for verb, mix in enumerate(random.permutation(4))]
    taught = demonstrate(tuple(s for s in SENTENCES if s not in held_out), seed=random.integers(1 << 30))
    return taught, [Episode(sentence, split_words(sentence), gesture(sentence)) for sentence in SENTENCES]


def quick(random):
    """5 motions of 1.5 s, 2 joints at 200 Hz, 2 repeats; some sentences begin others"""
    person = Performer(random, 2, 200)
    sentences = ("nod", "nod twice", "nod twice and shake", "shake", "shake twice")
    return person.task([(sentence, person.path(7, 2, 0.4), 1.5) for sentence in sentences], 2)


def long(random):
    """4 motions of 20 to 40 s, 25 joints at 100 Hz, 3 repeats; 12-word sentences that differ in one word"""
    person, tail = Performer(random, 25, 100), "that we practised for the open day of the school please"
    names = {"waltz": 20, "tango": 27, "salsa": 33, "polka": 40}
    return person.task([(f"{name} dance {tail}", person.path(16, 12), s) for name, s in names.items()], 3)


def many(random):
    """60 unrelated one-word motions, 12 joints at 10 Hz, 2 repeats"""
    person = Performer(random, 12, 10)
    return person.task([(f"sign{n}", person.path(4, 4), random.uniform(3, 8)) for n in range(60)], 2)


def reaching(random):
    """2 verbs that follow an object's pixel position, 15 demonstrations each; scored on new positions"""
    person = Performer(random, 5, 50)
    paths = {verb: [person.path(3, 5, size) for size in (0.8, 0.4, 0.4)] for verb in ("reach", "push")}

    def case(verb, extent):
        (usual, across, along), (x, y) = paths[verb], random.uniform(-extent, extent, 2)
        scene = {"x": 320 + 200 * x, "y": 240 + 100 * y, "light": random.uniform(0, 1)}
        return f"{verb} it", lambda p: usual(p) + x * across(p) + y * along(p), 5, scene

    taught = [person.show(*case(verb, 1)) for verb in paths for _ in range(15)]
    return taught, [person.show(*case(verb, 0.7), exact=True) for verb in paths for _ in range(10)]


def sizes(random):
    """3 shapes in 2 sizes at 3 speeds, 4 joints at 20 Hz, 4 very noisy repeats; 5 of the 18 never shown"""
    person = Performer(random, 4, 20, noise=0.03)
    shapes = {name: person.path(5, 4) for name in ("kreis", "welle", "haken")}
    mixes = itertools.product(
        shapes, {"klein": 0.55, "groß": 1.0}.items(), {"sacht": 9, "normal": 6, "flott": 4}.items()
    )
    cases = [
        (
            f"zeichne {size} {shape} {speed}",
            lambda p, shape=shape, gain=gain: gain * shapes[shape](p),
            seconds,
        )
        for shape, (size, gain), (speed, seconds) in mixes
    ]
    return person.task(cases, 4, held_out=[cases[index][0] for index in (0, 4, 8, 11, 13)])


def one_way(random):
    """4 motions that end away from rest, 6 joints at 25 Hz, shown once each"""
    person = Performer(random, 6, 25, noise=0.005)
    paths = {sentence: person.path(2, 3, 1.2) for sentence in ("arms up", "arms out", "lean back", "look up")}
    return person.task([(words, lambda p, path=path: path(p / 2), 3) for words, path in paths.items()], 1)


def shaking(random):
    """3 motions of 6 to 12 swings, 3 joints at 60 Hz, 3 repeats"""
    person = Performer(random, 3, 60)

    def swings(count, axis):
        return lambda p: np.outer(np.sin(2 * np.pi * count * p) * np.tanh(4 * np.sin(np.pi * p)), axis)

    cases = [("shake", 12, [0.5, 0.1, 0]), ("scrub", 8, [0.1, 0.5, 0.3]), ("rock", 6, [0, 0.2, -0.6])]
    return person.task([(word, swings(count, axis), 8) for word, count, axis in cases], 3)


def cups(random):
    """3 verbs on one of 3 cups, named by colour or place, 8 joints at 15 Hz; half of 108 patterns, twice"""
    person, colours, places = Performer(random, 8, 15), ("pink", "white", "black"), ("near", "middle", "far")
    paths = {key: person.path(3, 5) for key in itertools.product(("tap", "tip", "take"), places)}
    cases = []
    for order, (verb, place) in itertools.product(itertools.permutations(colours), paths):
        scene = {
            f"{at}_{colour}": float(colour == there)
            for at, there in zip(places, order, strict=True)
            for colour in colours
        }
        cases += [
            (f"{verb} the {word} cup", paths[verb, place], 5, scene)
            for word in (place, order[places.index(place)])
        ]
    taught = [person.show(*cases[index]) for index in random.permutation(len(cases))[:54] for _ in range(2)]
    return taught, [person.show(*case, exact=True) for case in cases]


TASKS = (gestures, quick, long, many, reaching, sizes, one_way, shaking, cups)
