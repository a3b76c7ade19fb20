"""Each Python entry point, in a new interpreter that imports it and makes the calls."""

from processes import python

from . import inputs

MOTION = "from linkbot.api import motion as m"
GRAMMAR = "import sys; from linkbot.api import grammar as g; table = g.load('table')"


def motion(code):
    return python("-c", f"{MOTION}\n{code}")


def grammar(code, text=""):
    return python("-c", f"{GRAMMAR}\n{code}", text=text)


def loaded(count):
    return f"model = m.load('{inputs.motion_model(count)}')"


def simulate(count):
    said = inputs.cycled(inputs.BELL_SENTENCES, count)
    return python(
        "-c",
        "from linkbot.evaluation.simulation import Simulation\n"
        f"with Simulation() as robot: assert all(robot.say(text)[-1].kind == 'done' for text in {said})",
    )


CASES = [
    (
        "`motion.train`, `save`",
        "motions",
        4,
        lambda n: motion(f"m.save('saved.safetensors', m.train('{inputs.demonstrations(n)}').model)"),
    ),
    (
        "`motion.add`",
        "motions",
        1,
        lambda n: motion(f"{loaded(4)}; m.add(model, '{inputs.demonstrations(n, 'extra')}')"),
    ),
    (
        "`motion.load`, `rehearse`, `name`",
        "calls",
        20,
        lambda n: motion(f"{loaded(40)}\nfor _ in range({n}): m.name(model, m.rehearse(model, 'sign1'))"),
    ),
    (
        "`motion.evaluate`, `save_motions`",
        "motions",
        4,
        lambda n: motion(
            f"{loaded(n)}; m.save_motions('made-{n}', m.evaluate(model, '{inputs.demonstrations(n)}'))"
        ),
    ),
    (
        "`motion.read_demonstrations`, `write_demonstrations`",
        "motions",
        40,
        lambda n: motion(
            f"m.write_demonstrations('copy-{n}', m.read_demonstrations('{inputs.demonstrations(n)}'))"
        ),
    ),
    (
        "`grammar.train`, `save`",
        "sentences",
        40,
        lambda n: grammar(f"g.save('saved.safetensors', g.train('{inputs.corpus(n)}'))"),
    ),
    (
        "`grammar.load`, `understand`",
        "sentences",
        100,
        lambda n: grammar(
            "for line in sys.stdin: table.understand(g.split_words(line))", inputs.sentences(n)
        ),
    ),
    (
        "`Grammar.phrase`",
        "meanings",
        20,
        lambda n: grammar("for line in sys.stdin: table.phrase(g.parse_meaning(line))", inputs.meanings(n)),
    ),
    (
        "`Grammar.learn`",
        "sentences",
        10,
        lambda n: grammar(
            f"for line in open('{inputs.corpus(n)}'):\n if ';' in line: table.learn(g.parse_example(line))"
        ),
    ),
    (
        "`grammar.evaluate`, `write_report`",
        "sentences",
        40,
        lambda n: grammar(f"g.evaluate(table, '{inputs.corpus(n)}').write_report('report.html')"),
    ),
    ("`Simulation.say`", "motions", 2, simulate),
]
