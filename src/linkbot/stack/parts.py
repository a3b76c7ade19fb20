"""Builds each part from the options, for a node or for the lockstep runner.

Each builder imports only what its part needs, so that the bridge loads no network and no recogniser.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from linkbot.body.description import Robot, load_robot
from linkbot.body.layout import Layout, load_layout
from linkbot.stack.options import Options
from linkbot.values.part import Part, Send
from linkbot.values.scene import SceneObject

if TYPE_CHECKING:
    from linkbot.backends.bridge import Bridge
    from linkbot.backends.sim_camera import SimCamera
    from linkbot.cores.core import LanguageCore
    from linkbot.cores.planner import Planner
    from linkbot.dialogue.supervisor import Supervisor
    from linkbot.vision.watcher import Watcher


@dataclass(frozen=True)
class Setup:
    options: Options
    send: Send = lambda topic, value: None
    clock: Callable[[], float] = lambda: 0.0

    @cached_property
    def robot(self) -> Robot:
        return load_robot(self.options.robot)

    @cached_property
    def layout(self) -> Layout:
        return load_layout(self.robot.scene)

    @cached_property
    def objects(self) -> tuple[SceneObject, ...]:
        """What the simulator starts with."""
        return self.layout.arrange(self.options.scene)


def bridge(setup: Setup) -> "Bridge":
    from linkbot.backends.bridge import Bridge
    from linkbot.backends.mujoco import MujocoBackend
    from linkbot.body.guard import Guard

    backend = MujocoBackend(setup.robot, setup.layout, setup.objects)
    return Bridge(setup.send, backend, Guard(setup.robot, setup.layout.table), setup.clock())


def sim_camera(setup: Setup) -> "SimCamera":
    from linkbot.backends.sim_camera import SimCamera

    return SimCamera(setup.send, setup.robot, setup.layout, setup.objects)


def vision(setup: Setup) -> "Watcher":
    from linkbot.vision.watcher import Watcher

    return Watcher(setup.send, setup.robot, setup.layout)


def planner(setup: Setup) -> "Planner":
    from linkbot.body.guard import Guard
    from linkbot.body.skills import Skills
    from linkbot.cores.planner import Planner
    from linkbot.stack.models import choose_models

    guard, learned = Guard(setup.robot, setup.layout.table), None
    if files := choose_models(setup.options).motions:
        from linkbot.cores.learned import LearnedMotions
        from linkbot.storage.motion_model import load_motion_model

        learned = LearnedMotions([load_motion_model(file) for file in files], guard, setup.layout)
    return Planner(learned, Skills(setup.robot, setup.layout), guard)


def language_core(setup: Setup) -> "LanguageCore":
    from linkbot.cores.core import LanguageCore

    return LanguageCore(setup.send, setup.clock, planner(setup))


def supervisor(setup: Setup) -> "Supervisor":
    from linkbot.stack.dialogue import build_supervisor

    return build_supervisor(setup)


def speech_in(setup: Setup) -> Part:
    from linkbot.dialogue.phrases import load_phrases
    from linkbot.speech.ear import Ear, EarSettings

    options = setup.options
    scripted = bool(options.script)
    settings = EarSettings(
        recogniser=options.speech,
        model=options.speech_model,
        microphone=None if scripted or options.microphone == "off" else options.microphone,
        push_to_talk=options.push_to_talk and not scripted,
        stop_words=load_phrases().stop,
        rate=16000 if options.wav else options.audio_rate,
        channels=1 if options.wav else options.audio_channels,
        essential=bool(options.wav or options.speech_model or options.speech != "whisper"),
    )
    return Ear(setup.send, setup.clock, settings)


def speech_out(setup: Setup) -> Part:
    from linkbot.speech.mouth import Mouth

    return Mouth(setup.send, setup.clock())


def sim_window(setup: Setup) -> Part:
    from linkbot.backends.sim_window import SimWindow

    return SimWindow(setup.send, setup.robot, setup.layout, setup.objects)


def terminal(setup: Setup) -> Part:
    from linkbot.stack.graph import graph_nodes
    from linkbot.stack.terminal import Terminal

    others = [name for name, node in graph_nodes(setup.options).items() if not (node.leads or node.optional)]
    if setup.options.video:
        from linkbot.stack.filming import FilmingTerminal

        return FilmingTerminal(setup, others)
    return Terminal(setup, others)
