"""How well the grammar understands and speaks, each figure beside its target."""

import argparse
import itertools
import random
from dataclasses import replace
from pathlib import Path
from statistics import mean

import grammar_languages
from threadpoolctl import threadpool_limits

from linkbot.api import grammar
from linkbot.evaluation.grammar_scores import cross_validate, random_folds, score, speaker_folds, try_grammar
from linkbot.grammar.model import FORMS, PRESETS
from linkbot.grammar.paper import train_paper
from linkbot.grammar.scenes import row_meaning
from linkbot.grammar.training import train_echo
from linkbot.storage.corpus import read_corpus
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate

OBJECTS = (
    "guitar",
    "violin",
    "trumpet",
    "drum",
    "cross",
    "circle",
    "triangle",
    "red",
    "green",
    "blue",
    "yellow",
)


def show(name, values, target=""):
    spread = f" ({min(values):.1%} to {max(values):.1%})" if len(values) > 1 else ""
    print(f"{name:<62}{mean(values):>7.1%}{spread:<20}{target}", flush=True)


def ten_fold_error(examples, seed, preset):
    """The best guess does not depend on the calibration, which is most of the training time."""
    wrong = 0
    for _, held_out in random_folds(examples, 10, seed):
        taught = [example for index, example in enumerate(examples) if index not in held_out]
        if preset == "paper":
            model = train_paper(taught, seed, speaks=False)
        else:
            model = train_echo(taught, seed, calibrated=False, speaks=False)
        wrong += sum(not trial.right for trial in try_grammar(model, (examples[n] for n in held_out)))
    return wrong / len(examples)


def folds(options):
    examples = read_corpus(options.data / "hinaut" / "english-190.txt")
    for preset in PRESETS:
        errors = [ten_fold_error(examples, seed, preset) for seed in range(options.seeds)]
        show(f"english-190, 10-fold, {preset}: error", errors, "target 5%" * (preset == "tuned"))


def speakers(options):
    examples = read_corpus(options.data / "hinaut" / "english-190.txt")
    for preset in PRESETS:
        runs = [
            score(cross_validate(examples, speaker_folds(examples), n, preset)) for n in range(options.seeds)
        ]
        ours = preset == "tuned"
        show(f"english-190, new speaker, {preset}: error", [run.error for run in runs], "target 10%" * ours)
        if ours:
            show("  acted on wrongly", [run.acted_wrongly for run in runs], "target 2%")
            show("  acted on at once, taught words", [run.acted_at_once for run in runs], "target 90%")
            show("  with an untaught word", [run.untaught for run in runs])
            show("  calibration error", [run.calibration_error for run in runs])


def constructions(options):
    """In the file a noun gives its role away, as the dog always gives. So nouns are also redrawn."""
    examples = read_corpus(options.data / "hinaut" / "constructions-462.txt")
    chance = random.Random(0)

    def redrawn(example):
        nouns = sorted({noun for predicate in example.meaning.predicates for noun in predicate.arguments})
        new = dict(zip(nouns, chance.sample(OBJECTS, len(nouns)), strict=True))
        predicates = (
            replace(p, arguments=tuple(map(new.get, p.arguments))) for p in example.meaning.predicates
        )
        return Example(Meaning(tuple(predicates)), tuple(new.get(word, word) for word in example.words))

    for name, corpus in {"as it is": examples, "nouns redrawn": list(map(redrawn, examples))}.items():
        for preset in PRESETS:
            show(f"constructions-462, {name}, 10-fold, {preset}: error", [ten_fold_error(corpus, 0, preset)])


def languages(options):
    """The templates are those of development. The seed, and so the speakers, are not."""
    for name, literal in itertools.product(grammar_languages.LANGUAGES, (True, False)):
        examples = grammar_languages.corpus(name, literal, seed=100)
        run = score(cross_validate(examples, speaker_folds(examples)))
        print(
            f"{name:<9}{'own words' if literal else 'English symbols':<16} new speaker: "
            f"error {run.error:5.1%}, acted wrongly {run.acted_wrongly:4.1%}, "
            f"at once {run.acted_at_once:5.1%}, untaught {run.untaught:5.1%}",
            flush=True,
        )


def production(options):
    """Every order of up to four objects, with each in focus. Sentences are checked without the parser."""
    scenes = grammar.load("scenes")
    chance = random.Random(0)
    sets = [OBJECTS[:4], *(chance.sample(OBJECTS, 4) for _ in range(5))]
    rows = {row for objects in sets for size in (2, 3, 4) for row in itertools.permutations(objects, size)}
    meanings = [row_meaning(row, focus) for row in sorted(rows) for focus in row]
    meanings += [
        Meaning((Predicate(place, (name,)),)) for place in ("left", "middle", "right") for name in OBJECTS
    ]
    for form in FORMS:
        right = []
        for meaning in meanings:
            focus = [meaning.predicates[0].arguments[0]]
            rest = [word for p in meaning.predicates for word in (p.name, *p.arguments[1:])]
            said = [
                word
                for word in scenes.phrase(meaning, form) or ()
                if word in (*OBJECTS, "left", "middle", "right")
            ]
            right.append(said == (focus + rest if form == "canonical" else rest + focus))
        show(f"{len(meanings)} scene descriptions, {form}: right", [mean(right)], "target 100%")


def refusals(options):
    for name in ("table", "bell-actions"):
        model = grammar.load(name)
        chance = random.Random(0)
        sample = chance.sample([example for example in model.examples if len(example.words) > 4], 500)
        salads = [tuple(chance.sample(example.words, len(example.words))) for example in sample]
        show(f"{name}: shuffled sentences acted on", [mean(model.understand(words).sure for words in salads)])
        phrased = [model.phrase(example.meaning) is not None for example in sample[:200]]
        show(f"{name}: taught meanings phrased", [mean(phrased)])


PARTS = {
    "folds": folds,
    "speakers": speakers,
    "constructions": constructions,
    "languages": languages,
    "production": production,
    "refusals": refusals,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hinaut/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for part in arguments.only:
            PARTS[part](arguments)
