"""Each command as a whole process. A case takes a size, and gives its cost."""

from processes import linkbot

from linkbot.values.paths import MODELS

from . import inputs

TABLE, BELLS = MODELS / "table.safetensors", MODELS / "bells.safetensors"
OUT = ("--out", "model.safetensors")
ICUB = ("--robot", "icub")
WORDS = "hit,point,ring,red,green,left,bell,fast,quickly,please,the"


def each(option, values):
    return [word for value in values for word in (option, value)]


def run(*arguments):
    return linkbot("run", "--headless", "--frozen", *arguments)


def collect(count):
    answers = each("--say", ["point to it", "yes"] * 2 * count)
    options = ("--speaker", "1", "--out", f"study-{count}.txt", "--actions", inputs.action_list(count))
    return linkbot("collect", "--headless", *options, *answers)


# Title, what the size counts, the small size (0 where there is no input), and the case.
CASES = [
    ("`--help`", "", 0, lambda _: linkbot("--help")),
    ("`parse` one sentence", "", 0, lambda _: linkbot("parse", TABLE, text=inputs.sentences(1))),
    ("`parse`", "sentences", 100, lambda n: linkbot("parse", TABLE, text=inputs.sentences(n))),
    (
        "`parse` household commands",
        "sentences",
        20,
        lambda n: linkbot("parse", MODELS / "household.safetensors", text=inputs.errands(n)),
    ),
    ("`phrase`", "meanings", 20, lambda n: linkbot("phrase", TABLE, text=inputs.meanings(n))),
    ("`imagine`", "actions", 1, lambda n: linkbot("imagine", *ICUB, inputs.actions(n))),
    ("`transcribe`", "files", 2, lambda n: linkbot("transcribe", "--words", WORDS, *inputs.recordings(n))),
    ("`train` a corpus", "sentences", 40, lambda n: linkbot("train", inputs.corpus(n), *OUT)),
    ("`train` a folder", "motions", 4, lambda n: linkbot("train", inputs.demonstrations(n), *OUT)),
    ("`train` a bag", "minutes", 1, lambda n: linkbot("train", inputs.bag(n), *OUT)),
    ("`eval` a corpus", "sentences", 40, lambda n: linkbot("eval", TABLE, inputs.corpus(n))),
    (
        "`eval --report` a folder",
        "motions",
        4,
        lambda n: linkbot(
            "eval", inputs.motion_model(n), inputs.demonstrations(n), "--report", "report.html"
        ),
    ),
    ("`eval` a bag", "minutes", 1, lambda n: linkbot("eval", BELLS, inputs.bag(n))),
    (
        "`train --imagine`",
        "sentences",
        1,
        lambda n: linkbot("train", inputs.throws(), *OUT, *each("--imagine", inputs.wishes(n))),
    ),
    ("`train --stick`", "takes", 4, lambda n: linkbot("train", "--stick", "pad", inputs.takes(n), *OUT)),
    ("`practice`", "", 0, lambda _: linkbot("practice", "hit red fast", "--scene", "red@0.155:0.03,green")),
    (
        "`trial --typed`",
        "tasks",
        2,
        lambda n: linkbot("trial", "--typed", "--tasks", n, "--out", f"trial-{n}"),
    ),
    ("`objects`", "", 0, lambda _: linkbot("objects")),
    ("`sweep`", "seeds", 1, lambda n: linkbot("sweep", inputs.demonstrations(4), "--seeds", n)),
    ("`replay`", "minutes", 1, lambda n: linkbot("replay", inputs.bag(n))),
    ("`export`", "minutes", 1, lambda n: linkbot("export", inputs.bag(n), "--out", f"export-{n}")),
    ("`lessons`", "lessons", 50, lambda n: linkbot("lessons", *ICUB, "--profile", inputs.profile(n))),
    (
        "`run --say`, in real time",
        "motions",
        1,
        lambda n: run(*each("--say", inputs.cycled(inputs.BELL_SENTENCES, n))),
    ),
    ("`run --wav`, in real time", "files", 1, lambda n: run(*each("--wav", inputs.recordings(n)))),
    (
        "`run` with a profile, no motion",
        "lessons",
        50,
        lambda n: run(*ICUB, "--profile", inputs.profile(n), "--say", "whose left"),
    ),
    ("`collect`, in real time", "actions", 1, collect),
    ("`demo`, with its video", "", 0, lambda _: linkbot("demo", DISPLAY="", WAYLAND_DISPLAY="", BROWSER="")),
    ("`doctor`", "", 0, lambda _: linkbot("doctor", "--microphone", "off")),
    ("`fetch`, once downloaded", "", 0, lambda _: linkbot("fetch")),
    ("`calibrate --sheet`", "", 0, lambda _: linkbot("calibrate", "--sheet", "sheet.pdf")),
]
