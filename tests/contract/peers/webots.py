"""Webots cannot be installed by a package manager, so a stand-in takes the place of its controller module."""

from pathlib import Path

from contract.peers.nao import StandIn


class Webots(StandIn):
    backend = "webots"
    maker = "contract.standins.webots:StandInWebots"
    scene = "blue,green"  # not the shipped world's

    def start(self):
        super().start()
        self.environment["WEBOTS_HOME"] = str(Path(__file__).parents[1] / "standins" / "webots_home")

    def without_library(self):
        return {"WEBOTS_HOME": str(self.folder)}
