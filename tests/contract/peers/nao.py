"""The stand-in NAO, reached through libqi and through naoqi_driver2's topics."""

import importlib.util

from contract.peer import Peer, free_port
from contract.standins.remote import Remote

from linkbot.nodes.client import wait_for


class StandIn(Peer):
    """Set `layout` and `scene` before `start` for another table. `remote` has the stand-in's own methods."""

    maker, modules = "", ()
    bells = True
    remote = None

    @classmethod
    def missing(cls):
        absent = [name for name in cls.modules if not importlib.util.find_spec(name)]
        return f"{absent[0]} is not installed; run `make test-backends`." if absent else ""

    def start(self):
        self.remote = Remote(self.maker, self.layout, self.scene)
        self.address = self.remote.address()

    def stop(self):
        if self.remote:
            self.remote.close()

    def reset(self):
        self.remote.reset()

    def joints(self):
        return self.remote.get("pose")

    def commands(self):
        return self.remote.get("commands")

    def ignore(self):
        self.remote.set(deaf=True)

    def rung(self):
        return self.remote.get("rung")

    def unreachable(self):
        return f"127.0.0.1:{free_port()}", {}


class Qi(StandIn):
    backend = "qi"
    maker, modules = "contract.standins.nao:StandInNao", ("qi",)

    def cut(self):
        self.remote.link(False)

    def restore(self):
        self.remote.link(True)

    def hear(self, samples):
        self.remote.hear(samples)

    def spoken(self):
        return self.remote.get("said")

    def limp(self):
        return not self.remote.get("stiffness")[2:].any()

    def echo(self, on):
        self.remote.set(echo=on)

    def without_library(self):
        return self.hiding(self.modules[-1])


class Naoqi(Qi):
    backend = "naoqi"
    maker, modules = "contract.standins.driver:StandInDriver", ("qi", "naoqi_bridge_msgs")
    brief = True

    def start(self):
        super().start()
        self.reset()

    def reset(self):
        """Limp arms are lifted to the rest pose, which spares the slow way up."""
        super().reset()
        self.remote.guide(rest := self.description.rest_pose)
        if self.limp():
            wait_for(lambda: abs(self.joints() - rest).max() < 0.01, "the arms to be lifted")
