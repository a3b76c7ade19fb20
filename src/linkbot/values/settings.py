"""Strict reading of the YAML files under config/."""

from pathlib import Path
from typing import TypeVar

import msgspec

from linkbot.values.errors import LinkbotError
from linkbot.values.paths import CONFIG

T = TypeVar("T")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Base of everything read from YAML: a misspelt key is an error."""


def read_settings(file: Path, schema: type[T]) -> T:
    try:
        return msgspec.yaml.decode(file.read_bytes(), type=schema)
    except msgspec.DecodeError as error:
        raise LinkbotError(f"{file} is not valid: {' '.join(str(error).split())}.") from error


def read_named(folder: str, name: str, schema: type[T]) -> T:
    """Read `config/<folder>/<name>.yaml`."""
    names = sorted(file.stem for file in (CONFIG / folder).glob("*.yaml"))
    if name not in names:
        raise LinkbotError(f"'{name}' is not one of the {folder}; choose from {', '.join(names)}.")
    return read_settings(CONFIG / folder / f"{name}.yaml", schema)
