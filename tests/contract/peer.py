"""What the contract suite needs from whatever stands at the other end of a backend."""

import importlib
import pkgutil
import socket
from pathlib import Path

from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.stack.options import Options, backend_kind


class Peer:
    """A simulator or a stand-in robot. Each module in `peers/` defines one or more subclasses.

    The suite starts a peer once, and then starts and ends real `linkbot` processes against it, one at a
    time. So a peer must outlive its clients. Its module must import even where its software is missing.

    A peer says what it can do by overriding the methods under "Optional". A test marked
    `@pytest.mark.needs("cut")` is generated only for peers that override `cut`; a mark may also name a true
    attribute, here or in config/backends.yaml (`real`, `speaks`, `hears`, `sim_time`).
    Poses are arrays of radians in the order of the robot's description.
    """

    backend = ""  # for --backend; a class without one is only a base for others
    robot = "nao"
    nodes = "bridge"  # the nodes that carry joints and images
    address = ""  # for --address; `start` may set it
    bells = False  # the camera sees `scene` on the table, and the arms can reach it
    scene = "red,green"
    brief = False  # the run ends as the bell rings, since another peer shows the rest of the same code
    tolerance = 0.03  # radians within which a joint settles on its command

    def __init__(self, folder):
        self.folder = folder  # private, for logs and sockets
        self.description = load_robot(self.robot)
        self.layout = load_layout(self.description.scene)
        self.environment = {}  # what linkbot's processes need; `start` may add to it

    @classmethod
    def missing(cls):
        """Which software is not installed, as a sentence; empty if the peer can run."""
        return ""

    def start(self):
        """Return once linkbot can connect. ROS_DOMAIN_ID is set by now."""

    def stop(self):
        """End every process that `start` began. Also called after a `start` that failed."""

    def reset(self):
        """Undo `cut`, `ignore` and any other mischief. Called after each test, so it should be quick."""

    # Optional

    def joints(self):
        """The true pose, by another way than through the backend."""
        raise NotImplementedError

    def commands(self):
        """The poses that the robot has been sent, oldest first. Called only while a bridge runs."""
        raise NotImplementedError

    def cut(self):
        """Let nothing pass between linkbot and the robot, without closing anything. Needs `restore`."""
        raise NotImplementedError

    def restore(self):
        raise NotImplementedError

    def ignore(self):
        """From now until `reset`, accept commands and stay still."""
        raise NotImplementedError

    def rung(self):
        """The names of the bells that have been touched since `start`, oldest first."""
        raise NotImplementedError

    def hear(self, samples):
        """Play mono int16 audio at 16 kHz to the robot's microphones. Returns at once."""
        raise NotImplementedError

    def spoken(self):
        """What the robot's own voice has said since `start`."""
        raise NotImplementedError

    def limp(self):
        """Whether the arms' motors are off."""
        raise NotImplementedError

    def echo(self, on):
        """Let the microphones hear the robot's own voice, until `reset`."""
        raise NotImplementedError

    def unreachable(self):
        """An address, and changes to `environment`, with which linkbot finds no robot. Keep to 127.0.0.1."""
        raise NotImplementedError

    def without_library(self):
        """Changes to `environment` with which the backend's library is missing. See `hiding`."""
        raise NotImplementedError

    # For peers and tests to use

    @classmethod
    def kind(cls):
        return backend_kind(Options(backend=cls.backend))

    @classmethod
    def can(cls, what):
        if hasattr(cls.kind(), what):
            return bool(getattr(cls.kind(), what))
        own = getattr(cls, what)
        return own is not getattr(Peer, what, None) if callable(own) else bool(own)

    def hiding(self, *modules):
        """An environment in which these top-level modules cannot be imported."""
        folder = self.folder / "hidden"
        folder.mkdir(exist_ok=True)
        for name in modules:
            (folder / f"{name}.py").write_text(f"raise ModuleNotFoundError('hidden', name='{name}')\n")
        return {"PYTHONPATH": str(folder)}


def free_port():
    """A port of 127.0.0.1 on which nothing listens."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def all_peers():
    """By test id: the class's name in lower case."""
    found = {}
    for file in pkgutil.iter_modules([str(Path(__file__).with_name("peers"))]):
        module = importlib.import_module(f"contract.peers.{file.name}")
        for name, value in vars(module).items():
            defined_here = isinstance(value, type) and value.__module__ == module.__name__
            if defined_here and issubclass(value, Peer) and value.backend:
                found[name.lower()] = value
    return found
