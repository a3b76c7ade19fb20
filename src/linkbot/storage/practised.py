"""What practice has taught, kept in the profile: one small model file for each motion and spot."""

import uuid
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np

from linkbot.motion.noise_policy import NoisePolicy
from linkbot.storage.model_file import open_model, save_model
from linkbot.storage.profile import Profile
from linkbot.values.episode import Floats

KIND = "practice"
PATH_POINTS = 16
STATES = 2  # where the object stands: x and y


class Record(msgspec.Struct, frozen=True):
    sentence: str
    spot: tuple[float, float] | None  # where its object stood, if that was off its place
    spread: tuple[float, float, float]  # metres for a unit of the policy's action
    trials: int = 0


@dataclass(frozen=True, eq=False)
class Practised:
    record: Record
    path: Floats  # of the hand before practice; a motion that was learned anew no longer fits it
    policy: NoisePolicy
    name: str = field(default_factory=lambda: f"{uuid.uuid4().hex[:8]}.safetensors")


class PracticeBook:
    def __init__(self, profile: Profile, robot: str) -> None:
        self._profile, self.folder = profile, profile.folder / KIND / robot
        self.trial_file = self.folder / ".trial.csv"  # how a trial gets from the dialogue to the core

    def files(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("[!.]*.safetensors"), key=lambda file: file.stat().st_mtime_ns)

    def read(self) -> list[Practised]:
        return [_load(file) for file in self.files()]

    def keep(self, practised: Practised) -> None:
        self._profile.create()
        arrays = {"path": practised.path, "policy": practised.policy.weights}
        save_model(self.folder / practised.name, KIND, practised.record, arrays)

    def forget(self, practised: Practised) -> None:
        self._profile.forget(self.folder / practised.name)


def _load(file: Path) -> Practised:
    model = open_model(file)
    record = model.metadata(KIND, Record)
    weights = model.array("policy", NoisePolicy.untrained(3, STATES).weights.shape)
    path = model.array("path", (PATH_POINTS, 3))
    return Practised(record, path, NoisePolicy(weights.astype(np.float64)), file.name)
