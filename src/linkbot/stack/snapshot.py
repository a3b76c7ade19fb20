"""What a run starts from, as a bag keeps it: its settings, its models, and the profile's lessons."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from linkbot.stack.models import choose_models
from linkbot.stack.options import Options
from linkbot.stack.setup import Setup
from linkbot.storage.practised import PracticeBook
from linkbot.values.settings import parse_settings

MANIFEST = "linkbot.yaml"
_PROFILE, _MODELS = "profile", "models"
# The settings that bear on a decision. No other is ever taken from a bag, since some name files to write.
_REPLAYED = (
    "robot", "core", "scene", "frozen", "viewpoint", "speech", "push_to_talk", "audio_rate", "audio_channels",
)  # fmt: skip


class Manifest(msgspec.Struct):
    version: str
    real: bool
    settings: dict[str, Any]
    models: dict[str, str]  # each file's name, and its SHA-256


def model_hashes(setup: Setup) -> dict[str, str]:
    models = choose_models(setup)
    grammars = (models.commands, models.descriptions)[models.core == "mtrnn" :]
    hashes: dict[str, str] = {}
    for file in (*models.motions, *grammars):
        name = f"{file.parent.name}/{file.name}" if file.name in hashes else file.name
        hashes[name] = hashlib.sha256(file.read_bytes()).hexdigest()
    return hashes


def take_snapshot(setup: Setup) -> dict[str, bytes]:
    """Files by name. The robot's address is left out, and a password is never among the options."""
    options = setup.options
    settings = msgspec.structs.asdict(options)
    del settings["address"]
    manifest = Manifest(version("linkbot"), setup.kind.real, settings, model_hashes(setup))
    own_models = {
        f"{_MODELS}/{number:02d}/{Path(name).name}": Path(name).read_bytes()
        for number, name in enumerate(options.model)
    }
    return {MANIFEST: msgspec.yaml.encode(manifest), **own_models, **profile_files(setup)}


def profile_files(setup: Setup) -> dict[str, bytes]:
    """This robot's share of the profile. The network comes last, or it would count as out of date."""
    profile, robot = setup.profile, setup.options.robot
    files = [
        *sorted(profile.folder.glob(f"lessons/[0-9]*-{robot}-*.txt")),
        *sorted(profile.demonstrations(robot).rglob("[!.]*.csv")),
        *PracticeBook(profile, robot).files(),
        setup.calibration_file,
        *(
            [setup.calibration_file.with_name(model)]
            if (model := setup.calibration and setup.calibration.model)
            else []
        ),
        profile.motion_model(robot),
    ]
    return {
        f"{_PROFILE}/{file.relative_to(profile.folder).as_posix()}": file.read_bytes()
        for file in files
        if file.is_file()
    }


def read_manifest(files: Mapping[str, bytes], bag: Path) -> Manifest | None:
    return parse_settings(files[MANIFEST], Manifest, f"{MANIFEST} in {bag}") if MANIFEST in files else None


def restore_snapshot(files: Mapping[str, bytes], manifest: Manifest | None, folder: Path) -> dict[str, Any]:
    """Unpack into a scratch folder, and return the options that start from there."""
    models = []
    for name, content in files.items():
        path = PurePosixPath(name)
        if len(path.parts) > 1 and path.parts[0] in (_PROFILE, _MODELS) and ".." not in path.parts:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
            models += [str(folder / path)] * (path.parts[0] == _MODELS)
    settings = manifest.settings if manifest else {}
    kept = {name: settings.get(name, getattr(Options(), name)) for name in _REPLAYED}
    if str(size := settings.get("speech_model", "")).isalnum():  # but no folder, and nothing to download
        kept["speech_model"] = size
    return kept | {"model": models, "profile": _PROFILE, "profiles": str(folder)}
