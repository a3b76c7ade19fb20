"""Which nodes a run needs, from `config/graph.yaml`."""

import os

from linkbot.stack.options import Options, backend_kind
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import CONFIG
from linkbot.values.settings import Settings, read_settings


class NodeSettings(Settings, frozen=True):
    when: str = "always"
    builder: str = ""
    nice: int = 0
    leads: bool = False
    optional: bool = False


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def graph_nodes(options: Options) -> dict[str, NodeSettings]:
    """The whole graph, on however many machines."""
    simulated, embodied = options.backend == "mujoco", options.backend != "none"
    typed = bool(options.say) and not options.wav
    holds = {
        "always": True,
        # Typed sentences for a simulator need no speech model, and so no download.
        "listening": options.speech != "off" and not (typed and (simulated or not embodied)),
        "embodied": embodied,
        "speaking": not backend_kind(options).speaks,
        "recording": bool(options.record),
        "replaying": bool(options.replay),
        "serving": options.console,
        "steered": options.stick != "off",
        "simulated": simulated,
        "windowed": simulated and has_display() and not options.headless,
    }
    nodes = read_settings(CONFIG / "graph.yaml", dict[str, NodeSettings])
    return {name: node for name, node in nodes.items() if holds[node.when] and name not in options.without}


def local_nodes(options: Options) -> dict[str, NodeSettings]:
    nodes = graph_nodes(options)
    names = options.nodes.replace(",", " ").split() or list(nodes)
    if strangers := [name for name in names if name not in nodes]:
        raise LinkbotError(f"This run has no node {strangers[0]}; choose from {', '.join(nodes)}.")
    return {name: nodes[name] for name in names}
