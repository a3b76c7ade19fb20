"""Builds each part from the options, for a node or for the lockstep runner.

Each builder imports only what its part needs, so that the bridge loads no network and no recogniser.
"""

import importlib
from typing import TYPE_CHECKING

from linkbot.stack.graph import graph_nodes
from linkbot.stack.setup import Setup
from linkbot.values.part import Part

if TYPE_CHECKING:
    from linkbot.backends.sim.camera import SimCamera
    from linkbot.cores.core import LanguageCore
    from linkbot.cores.planner import Planner
    from linkbot.dialogue.supervisor import Supervisor


def bridge(setup: Setup) -> list[Part]:
    """The bridge, and whatever else needs its link to the robot."""
    from linkbot.backends.backend import Backend
    from linkbot.backends.bridge import Bridge
    from linkbot.backends.sim.field import Groundsman
    from linkbot.backends.sim.simulator import Simulator, Stagehand
    from linkbot.body.guard import Guard
    from linkbot.speech.mouth import Mouth

    options, link = setup.options, setup.link
    backend: Backend
    beside: list[Part] = []
    if options.backend == "mujoco":
        backend = Simulator(link)
        beside.append(Stagehand(backend, options.scene))
        if setup.robot.on_field:
            beside.append(Groundsman(backend))
    else:
        backend = importlib.import_module(f"linkbot.backends.{options.backend}").connect(link)
    if backend.voice:
        beside.append(Mouth(setup.send, setup.clock(), backend.voice))
    guard = Guard(setup.robot, setup.layout.table)
    return [Bridge(setup.send, backend, guard, setup.clock(), setup.kind.real), *beside]


def sim_camera(setup: Setup) -> "SimCamera":
    from linkbot.backends.sim.camera import SimCamera

    camera = SimCamera(setup.send, setup.robot, setup.layout, setup.objects)
    return camera.with_depth() if setup.options.depth else camera


def vision(setup: Setup) -> Part:
    if setup.robot.on_field:
        from linkbot.stack.field import spotter

        return spotter(setup)
    from linkbot.stack import watching

    return watching.vision(setup)


def planner(setup: Setup) -> "Planner":
    from linkbot.body.aiming import FieldSkills
    from linkbot.body.guard import Guard
    from linkbot.body.skills import Skills
    from linkbot.cores.planner import Planner
    from linkbot.stack.models import choose_models

    guard, learned = Guard(setup.robot, setup.layout.table), None
    if files := choose_models(setup).motions:
        from linkbot.cores.learned import LearnedMotions
        from linkbot.storage.motion_model import load_motion_model
        from linkbot.storage.practised import PracticeBook

        practised = PracticeBook(setup.profile, setup.options.robot).read()
        learned = LearnedMotions([load_motion_model(file) for file in files], guard, setup.layout, practised)
    skills = FieldSkills if setup.robot.on_field else Skills
    return Planner(learned, skills(setup.robot, setup.layout), guard)


def language_core(setup: Setup) -> "LanguageCore":
    from linkbot.cores.core import LanguageCore

    return LanguageCore(setup.send, setup.clock, lambda: planner(setup), cautious=setup.kind.real)


def supervisor(setup: Setup) -> "Supervisor":
    from linkbot.stack.dialogue import build_supervisor

    return build_supervisor(setup)


def speech_in(setup: Setup) -> Part:
    from linkbot.dialogue.phrases import load_phrases
    from linkbot.speech.ear import Ear, EarSettings

    options = setup.options
    scripted = bool(options.script)
    # A real robot must hear "stop" during a script too.
    listens = not (options.wav or options.replay) and options.microphone != "off"
    own_microphone = listens and (bool(options.microphone) or not setup.kind.hears)
    settings = EarSettings(
        recogniser=options.speech,
        model=options.speech_model,
        microphone=options.microphone if own_microphone else None,
        push_to_talk=options.push_to_talk and not scripted,
        stop_words=load_phrases().stop,
        rate=16000 if options.wav else options.audio_rate,
        channels=1 if options.wav else options.audio_channels,
        essential=bool(options.wav or options.replay or options.speech_model or options.speech != "whisper"),
        recorded=bool(options.record and options.record_audio),
        unhurried=bool(options.replay),
    )
    return Ear(setup.send, setup.clock, settings)


def speech_out(setup: Setup) -> Part:
    from linkbot.speech.mouth import Mouth
    from linkbot.speech.voice import Voice

    return Mouth(setup.send, setup.clock(), Voice())


def sim_window(setup: Setup) -> Part:
    from linkbot.backends.sim.window import SimWindow

    return SimWindow(setup.send, setup.robot, setup.layout)


def terminal(setup: Setup) -> Part:
    from linkbot.stack.terminal import Terminal

    others = [name for name, node in graph_nodes(setup.options).items() if not (node.leads or node.optional)]
    if setup.options.video:
        from linkbot.stack.filming import FilmingTerminal

        return FilmingTerminal(setup, others)
    return Terminal(setup, others)
