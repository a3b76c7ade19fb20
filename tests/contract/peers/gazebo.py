import os
from pathlib import Path

from contract.peer import Peer

PREFIX = Path(__file__).parents[3] / ".venv" / "peers" / "gazebo"


class Gazebo(Peer):
    """Real Gazebo, headless. The backend starts it, so there is no link to cut."""

    backend = "gazebo"
    bells = True

    @classmethod
    def missing(cls):
        return "" if (PREFIX / "installed").exists() else "Gazebo is missing; run tests/contract/install."

    def start(self):
        self.environment["PATH"] = f"{PREFIX / 'bin'}:{os.environ['PATH']}"

    def without_library(self):
        folders = os.environ["PATH"].split(":")
        return {"PATH": ":".join(folder for folder in folders if not Path(folder, "gz").exists())}
