"""How an MTRNN is built and trained. The defaults need no tuning."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec

from linkbot.values.errors import LinkbotError
from linkbot.values.settings import Settings

_Units = Annotated[int, msgspec.Meta(ge=8, le=1024)]
_TimeConstant = Annotated[float, msgspec.Meta(ge=1)]
_Amount = Annotated[float, msgspec.Meta(ge=0, le=10)]


class TrainingSettings(Settings, frozen=True):
    """A field left at None is chosen from the demonstrations. A model stores what was chosen."""

    # "tuned": closed loop, squared error, SOAP. "paper": open loop, likelihood, momentum.
    protocol: Literal["tuned", "paper"] = "tuned"
    fast_units: _Units | None = None
    slow_units: _Units | None = None
    fast_time_constant: _TimeConstant = 2.0
    slow_time_constant: _TimeConstant = 12.0
    delay: Annotated[int, msgspec.Meta(ge=2, le=16)] = 4  # steps ahead that the outputs predict
    tick: Annotated[float, msgspec.Meta(ge=0.01, le=5)] | None = None  # seconds
    word_steps: Annotated[int, msgspec.Meta(ge=2, le=48)] = 6  # the width of a word's triangle
    # Silence before the motion. Without it "wave" could not be told from the start of "wave slowly".
    pause_steps: Annotated[int, msgspec.Meta(ge=0, le=48)] = 7
    updates: Annotated[int, msgspec.Meta(ge=1)] | None = None
    persist: bool = True  # up to two more rounds of updates while sentences are missed
    learning_rate: Annotated[float, msgspec.Meta(gt=0, le=10)] = 0.004
    weight_decay: _Amount = 0.01
    state_noise: _Amount = 0.01
    scene_noise: _Amount = 0.15  # at most; less where a small change of scene changes the motion
    analogies: bool = True  # practise untaught sentences whose motion follows from taught ones


PRESETS = {
    "tuned": TrainingSettings(),
    "paper": TrainingSettings(
        protocol="paper",
        fast_units=80,
        slow_units=30,
        tick=0.24,
        word_steps=12,
        pause_steps=0,
        updates=100_000,
        learning_rate=0.1,
        weight_decay=0,
        state_noise=0,
        scene_noise=0,
        analogies=False,
    ),
}


def changed(settings: TrainingSettings, changes: Mapping[str, object]) -> TrainingSettings:
    """Values may be text, as a command line gives them."""
    try:
        return msgspec.convert(
            msgspec.structs.asdict(settings) | dict(changes), TrainingSettings, strict=False
        )
    except msgspec.ValidationError as error:
        names = ", ".join(TrainingSettings.__struct_fields__)
        raise LinkbotError(f"That setting is not valid ({error}); the settings are {names}.") from error
