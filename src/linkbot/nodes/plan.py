"""The processes of a run. `linkbot run` and `ros2 launch` both start exactly these."""

import importlib.util
import os
import socket
import sys
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path

import msgspec
import yaml

from linkbot.nodes.watchdog import Watchdog
from linkbot.stack.graph import NodeSettings, local_nodes
from linkbot.stack.models import choose_models
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import CONFIG

# A node's exit status when starting it again would not help.
CANNOT_START = 78
MOST_RESTARTS = 5
# Names the run's folder, where each node finds a file of its name at its first start.
RUN_FOLDER = "LINKBOT_RUN_FOLDER"
LONGEST_WIND_DOWN = 6.0  # seconds, in which a real robot parks its arms


@dataclass(frozen=True)
class Process:
    name: str
    command: list[str]  # without --ros-args
    environment: dict[str, str]  # on top of the launcher's
    leads: bool
    restarts: bool  # when it is killed; a script or a replay cannot begin again

    def ends_run(self, status: int) -> bool:
        killed = status < 0
        return status == CANNOT_START or (self.leads and not (killed and self.restarts))


class RunPlan:
    """Checks the options, and claims the namespace for as long as it lives."""

    def __init__(self, options: Options) -> None:
        if importlib.util.find_spec("rclpy") is None:
            raise LinkbotError(
                'ROS 2 is missing; source its setup.bash, or install linkbot with its extra: "linkbot[ros]".'
            )
        setup, nodes = Setup(options), local_nodes(options)
        choose_models(setup)
        setup.objects  # noqa: B018 (raises for a scene that cannot be built)
        self.namespace = "/" + options.namespace.strip("/")
        self.remappings = setup.kind.remap
        if options.replay:  # its clock must not reach a stack that runs beside it
            self.remappings = {topic: self.namespace + topic for topic in ("/clock", "/diagnostics")}
        if "recorder" in nodes:
            from linkbot.storage.bags.files import check_unused

            check_unused(Path(options.record))
        self._claims = [_claim(self.namespace, name) for name in nodes]
        self._folder = tempfile.TemporaryDirectory(prefix="linkbot-")
        self.folder = Path(self._folder.name)  # for this user alone, and gone after the run
        self.parameters = self.folder / "parameters.yaml"
        self.parameters.write_text(_parameter_file(setup), encoding="utf-8")
        environment = _environment(options) | {RUN_FOLDER: str(self.folder)}
        scripted = bool(options.script or options.replay or options.video)
        self.processes: list[Process] = []
        for name, node in nodes.items():
            (self.folder / name).touch()
            restarts = not (node.optional or (node.leads and scripted))
            self.processes.append(Process(name, _command(name, node), environment, node.leads, restarts))
        # The terminal waits for as long as nobody reads its output.
        watched = [name for name, node in nodes.items() if not (node.leads or node.optional)]
        self.watchdog = Watchdog(self.folder.name, watched)

    def close(self) -> None:
        self.watchdog.close()
        for claim in self._claims:
            claim.close()
        self._folder.cleanup()


def _claim(namespace: str, node: str) -> socket.socket:
    """Two stacks under one name would obey each other's sentences. A crash frees the name too."""
    claim = socket.socket(socket.AF_UNIX)
    try:
        claim.bind(f"\0linkbot/{node}/{os.environ.get('ROS_DOMAIN_ID') or 0}{namespace}"[:100])
    except OSError as error:
        claim.close()
        raise LinkbotError(
            f"Another linkbot already runs under {namespace}; end it, or give this one another --namespace."
        ) from error
    return claim


class _Quoted(yaml.SafeDumper):
    """ROS reads `y`, `007` and `1e3` as other types unless they are quoted."""


_Quoted.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')
)


def _parameter_file(setup: Setup) -> str:
    values = {"use_sim_time": setup.kind.sim_time, "run": uuid.uuid4().hex} | msgspec.to_builtins(
        setup.options
    )
    return yaml.dump({"/**": {"ros__parameters": values}}, Dumper=_Quoted)


def _command(name: str, node: NodeSettings) -> list[str]:
    return ["nice", "-n", str(node.nice), sys.executable, "-m", "linkbot.nodes", name]


def _environment(options: Options) -> dict[str, str]:
    # One thread each: the processes already outnumber a laptop's cores.
    threads = dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "LP_NUM_THREADS"], "1"
    )
    # MuJoCo would load GLFW in every node, and Python would import from the user's working folder.
    lean = {"MUJOCO_GL": "disable", "PYTHONSAFEPATH": "1"}
    return threads | lean | discovery_environment(options.discovery)


def discovery_environment(discovery: str) -> dict[str, str]:
    """ROS's setup.bash opens discovery to the subnet by itself, so only our own option counts as a wish."""
    if discovery == "subnet":
        return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    closed = {
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    }
    if "fastrtps" not in (os.environ.get("RMW_IMPLEMENTATION") or "fastrtps"):
        return closed
    profile = str(CONFIG / "local-dds.xml")
    return closed | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "FASTRTPS_DEFAULT_PROFILES_FILE": profile,
        "FASTDDS_DEFAULT_PROFILES_FILE": profile,
    }
