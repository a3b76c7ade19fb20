"""Which nodes a run needs, from `config/graph.yaml`."""

import os
from typing import Literal

from linkbot.stack.options import Options
from linkbot.values.paths import CONFIG
from linkbot.values.settings import Settings, read_settings


class NodeSettings(Settings, frozen=True):
    when: Literal["always", "listening", "simulated", "windowed"] = "always"
    nice: int = 0
    draws: bool = False
    leads: bool = False
    optional: bool = False


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def graph_nodes(options: Options) -> dict[str, NodeSettings]:
    simulated = options.backend == "mujoco"
    holds = {
        "always": True,
        # Typed sentences for a simulator need no speech model, and so no download.
        "listening": options.speech != "off" and not (simulated and options.say and not options.wav),
        "simulated": simulated,
        "windowed": simulated and has_display() and not options.headless,
    }
    nodes = read_settings(CONFIG / "graph.yaml", dict[str, NodeSettings])
    return {name: node for name, node in nodes.items() if holds[node.when]}
