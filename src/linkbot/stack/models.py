"""Which core and which model files a run uses."""

from pathlib import Path

from linkbot.dialogue.language import Models
from linkbot.stack.setup import Setup
from linkbot.storage.model_file import open_model
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import CONFIG, MODELS
from linkbot.values.settings import Settings, read_settings


class Defaults(Settings, frozen=True):
    core: str
    motions: tuple[str, ...]
    commands: str
    descriptions: str


def choose_models(setup: Setup) -> Models:
    """The user's MTRNNs replace the shipped ones. A first ESN is for commands, a second for scenes."""
    options = setup.options
    shipped = read_settings(CONFIG / "models.yaml", dict[str, Defaults])[options.robot]
    files = [open_model(Path(name)) for name in options.model]
    motions = [file.path for file in files if file.kind == "mtrnn"]
    grammars = [file.path for file in files if file.kind != "mtrnn"]
    core: str = options.core
    if core == "auto":
        core = "esn" if grammars else "mtrnn" if motions else shipped.core
    if not motions and setup.calibration and setup.calibration.model:
        motions = [setup.calibration_file.with_name(setup.calibration.model)]
    motions = motions or [_shipped(name) for name in shipped.motions]
    if (taught := setup.profile.motion_model(options.robot)).exists():
        motions.append(taught)
    if core == "mtrnn" and not motions:
        raise LinkbotError(f"No MTRNN ships for {options.robot}; give one with --model, or use --core esn.")
    if core == "mtrnn" and grammars:
        raise LinkbotError(f"{grammars[0]} is a grammar, which the mtrnn core does not use; use --core esn.")
    if len(grammars) > 2:
        raise LinkbotError(
            f"{grammars[2]} is a third grammar; give one for commands and at most one for scenes."
        )
    grammars += [_shipped(shipped.commands), _shipped(shipped.descriptions)][len(grammars) :]
    return Models(core, tuple(motions), *grammars)


def _shipped(name: str) -> Path:
    return MODELS / f"{name}.safetensors"
