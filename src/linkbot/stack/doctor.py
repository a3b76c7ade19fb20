"""The checks of `linkbot doctor` that need no robot. Each imports what it checks."""

import contextlib
import io
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from linkbot.stack.setup import Setup
from linkbot.values.errors import LinkbotError

_LISTENING = 0.5  # seconds
_TYPE_INSTEAD = "Until then, type your sentences."


@dataclass(frozen=True)
class Finding:
    """A run cannot work with a fault. With a warning it works, though not fully."""

    subject: str
    text: str
    level: Literal["ok", "warning", "fault"] = "ok"

    def __str__(self) -> str:
        return f"{self.level:8} {self.subject:13} {self.text}"


Check = Callable[[Setup], Iterable[Finding]]


def run_check(subject: str, check: Check, setup: Setup) -> Iterator[Finding]:
    try:
        yield from check(setup)
    except LinkbotError as error:
        yield Finding(subject, str(error), "fault")
    except ImportError as error:
        yield Finding(subject, f"A library does not load ({error}); install linkbot again.", "fault")
    except OSError as error:
        yield Finding(subject, f"{error}; check the file and its permissions.", "fault")


def profile(setup: Setup) -> Iterator[Finding]:
    from linkbot.dialogue.lessons import COMMANDS, DESCRIPTIONS

    folder = setup.profile.folder
    lessons = setup.profile.lessons([COMMANDS, DESCRIPTIONS])
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise LinkbotError(f"Lessons cannot be saved in {nearest}; make it a writable folder.")
    yield Finding("profile", f"{folder}; lessons: {len(lessons)}.")


def calibration(setup: Setup) -> Iterator[Finding]:
    if setup.calibration:
        yield Finding("calibration", f"{setup.calibration_file}.")
    elif setup.kind.real:
        raise LinkbotError(
            "A real robot does not move before its table is measured; run `linkbot calibrate`."
        )
    else:
        yield Finding("calibration", "A simulator needs none.")


def models(setup: Setup) -> Iterator[Finding]:
    from linkbot.stack.models import choose_models
    from linkbot.stack.parts import planner
    from linkbot.storage.grammar_model import load_grammar

    chosen = choose_models(setup)
    planner(setup)
    grammars = [chosen.commands, chosen.descriptions]
    for file in grammars:
        load_grammar(file)
    names = ", ".join(file.name for file in (*chosen.motions, *grammars))
    yield Finding("models", f"{names}, for the {chosen.core} core.")


def opengl(setup: Setup) -> Iterator[Finding]:
    """In a process of its own: the choice of driver is made at import, and a bad driver can crash."""
    driver = os.environ.get("MUJOCO_GL", "egl")
    draw = "import mujoco as m; r = m.Renderer(m.MjModel.from_xml_string('<mujoco/>')); r.render(); r.close()"
    done = subprocess.run(
        [sys.executable, "-c", draw],
        env=os.environ | {"MUJOCO_GL": driver, "PYTHONSAFEPATH": "1"},
        capture_output=True,
    )
    if done.returncode == 0:
        yield Finding("OpenGL", f"Draws with {driver}.")
    else:
        cure = "install it with `sudo apt install libegl1 libgl1-mesa-dri`" if driver == "egl" else ""
        text = f"Nothing can be drawn with {driver}; {cure or 'unset MUJOCO_GL'}."
        yield Finding("OpenGL", text, "fault" if setup.options.backend == "mujoco" else "warning")


def speech_model(setup: Setup) -> Iterator[Finding]:
    from linkbot.dialogue.phrases import load_phrases
    from linkbot.speech.recognisers import load_recogniser

    options = setup.options
    if options.speech == "off":
        return
    os.environ["HF_HUB_OFFLINE"] = "1"  # a check downloads nothing
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            load_recogniser(options.speech, [(word,) for word in load_phrases().stop], options.speech_model)
    except LinkbotError as error:
        if options.speech_model or options.speech != "whisper":
            raise
        yield Finding("speech model", f"{error} {_TYPE_INSTEAD}", "warning")
    else:
        yield Finding("speech model", f"{options.speech} loads.")


def microphone(setup: Setup) -> Iterator[Finding]:
    from linkbot.speech.audio import Samples
    from linkbot.speech.microphone import Microphone

    options = setup.options
    if "off" in (options.speech, options.microphone) or (setup.kind.hears and not options.microphone):
        return
    blocks: list[Samples] = []
    try:
        with contextlib.closing(Microphone(blocks.append, options.microphone)) as device:
            device.start()
            time.sleep(_LISTENING)
        if not any(block.any() for block in blocks):
            raise LinkbotError(
                f"'{device.name}' gives only silence; unmute it, or give another --microphone."
            )
    except LinkbotError as error:
        yield Finding("microphone", str(error), "fault" if options.microphone else "warning")
    else:
        yield Finding("microphone", f"'{device.name}' gives sound.")


def voice(setup: Setup) -> Iterator[Finding]:
    from linkbot.speech.voice import Voice, synthesise

    if setup.kind.speaks:
        return
    try:
        synthesise("ready")
        with contextlib.closing(Voice()) as speaker:
            if speaker.fault:
                raise LinkbotError(speaker.fault)
    except LinkbotError as error:
        yield Finding("voice", str(error), "warning")
    else:
        yield Finding("voice", "espeak-ng speaks, and there is a sound device.")


# What the robot's check builds on, and then the slower rest.
BASICS: dict[str, Check] = {"profile": profile, "calibration": calibration}
SET_UP: dict[str, Check] = {
    "models": models,
    "OpenGL": opengl,
    "speech model": speech_model,
    "microphone": microphone,
    "voice": voice,
}
