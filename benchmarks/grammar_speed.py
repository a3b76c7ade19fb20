"""Time and memory of the grammar, each figure beside its target. Needs `pip install reservoirpy`."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import grammar_languages
import numpy as np
from processes import python
from threadpoolctl import threadpool_limits

from linkbot.api import grammar
from linkbot.grammar import paper
from linkbot.storage.corpus import read_corpus, write_corpus


def milliseconds(work, cases):
    times = []
    for case in cases:
        start = time.perf_counter()
        work(case)
        times.append(1000 * (time.perf_counter() - start))
    return times


def show(name, times, target=""):
    print(
        f"{name:<52} median {np.median(times):7.1f} ms, 95% {np.percentile(times, 95):7.1f} ms  {target}",
        flush=True,
    )


def use(options):
    table = grammar.load("table")
    examples = table.examples[::4]
    show("understand", milliseconds(table.understand, [e.words for e in examples]), "target 5 ms")
    strange = [("zzz", *example.words, "qqq") for example in examples]
    show("understand, two untaught words", milliseconds(table.understand, strange), "target 5 ms")
    long = grammar.split_words(" and then ".join(["put the drum on the left", "touch the cross"] * 10))
    show(f"understand, 20 actions in {len(long)} words", milliseconds(table.understand, [long] * 5))
    show("phrase", milliseconds(table.phrase, [example.meaning for example in examples[::3]]))
    lessons = grammar_languages.corpus("english", speakers=4, each=25)
    fresh = [grammar.load("table") for _ in range(5)]
    show(
        "learn, first after loading",
        milliseconds(lambda model: model.learn(lessons[0]), fresh),
        "target 50 ms",
    )
    show(f"learn, {len(table.examples)} known", milliseconds(table.learn, lessons), "target 50 ms")


def peer(options):
    """Both train the paper's comprehension network, from building the reservoir to the readout."""
    from reservoirpy.mat_gen import bernoulli, normal
    from reservoirpy.nodes import Reservoir, Ridge

    for name in ("english-190", "constructions-462"):
        examples = read_corpus(options.data / "hinaut" / f"{name}.txt")
        layout, settings = paper.layout_of(examples), paper.COMPREHENSION
        symbols = (paper.MARKER, *layout.closed)
        # ReservoirPy is handed its arrays ready-made; linkbot's time includes making them.
        inputs, targets = [], []
        for example in examples:
            if table := layout.coded(example):
                heard = np.eye(len(symbols))[[symbols.index(w) for w in layout.construction(example.words)]]
                inputs.append(np.vstack([heard, np.zeros(len(symbols))]))
                targets.append(np.tile(layout.vector(table), (len(heard) + 1, 1)))

        def theirs(sparse, settings=settings, inputs=inputs, targets=targets):
            reservoir = Reservoir(
                settings.units,
                lr=settings.leak,
                sr=settings.radius,
                input_scaling=settings.scaling,
                input_connectivity=1.0,
                rc_connectivity=0.1 if sparse else 1.0,
                W=normal,
                Win=bernoulli,
                seed=0,
            )
            Ridge(paper.RIDGE).fit(reservoir.run(inputs), targets)

        ours = min(milliseconds(lambda corpus: paper.train_paper(corpus, speaks=False), [examples] * 3))
        dense, sparse = (min(milliseconds(theirs, [choice] * 3)) for choice in (False, True))
        print(
            f"paper preset on {name}: {ours:.0f} ms; ReservoirPy {dense:.0f} ms ({dense / ours:.1f}x), "
            f"with its sparse default {sparse:.0f} ms ({sparse / ours:.1f}x)  target 2x",
            flush=True,
        )


def train(options):
    with tempfile.TemporaryDirectory() as folder:
        corpus, model = Path(folder) / "corpus.txt", Path(folder) / "model.safetensors"
        for size in options.sizes:
            write_corpus(corpus, grammar_languages.corpus("english", speakers=size // 40, most=3))
            script = f"from linkbot.api import grammar as g; g.save({str(model)!r}, g.train({str(corpus)!r}))"
            cost = python("-c", script, OPENBLAS_NUM_THREADS="1")
            trained = grammar.load(model)
            unseen = grammar_languages.corpus("english", speakers=10, most=3, seed=1)
            wrong = np.mean(
                [trained.understand(example.words).meaning != example.meaning for example in unseen]
            )
            print(
                f"train {size} sentences: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB (target 2000), "
                f"file {model.stat().st_size / 1e6:.1f} MB, error on new speakers {wrong:.1%}",
                flush=True,
            )


PARTS = {"use": use, "peer": peer, "train": train}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hinaut/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[200, 1000, 100_000])
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for part in arguments.only:
            PARTS[part](arguments)
    print(f"load average {os.getloadavg()[0]:.1f}")
