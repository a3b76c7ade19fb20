"""Strict reading of YAML files: those under config/, in a profile and in a bag."""

from pathlib import Path

import msgspec
import yaml

from linkbot.values.errors import LinkbotError
from linkbot.values.paths import CONFIG

MOST_BYTES = 1 << 20
MOST_VALUES = 100_000  # with each alias counted as all that it stands for
DEEPEST = 32
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # as msgspec chooses it


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Base of everything read from YAML: a misspelt key is an error."""


def read_settings[T](file: Path, schema: type[T]) -> T:
    with file.open("rb") as stream:
        return parse_settings(stream.read(MOST_BYTES + 1), schema, str(file))


def parse_settings[T](content: bytes, schema: type[T], source: str) -> T:
    try:
        _check_extent(content)
        return msgspec.yaml.decode(content, type=schema)
    # PyYAML lets Python's own errors through, for a date such as 2020-13-45 or a tag that does not fit.
    except (msgspec.DecodeError, yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())[:300]
        raise LinkbotError(f"{source} is not valid ({cause}); mend it, or restore it.") from error


def _check_extent(content: bytes) -> None:
    """Before anything is built: aliases can multiply without end, and deep nesting crashes the C loader."""
    if len(content) > MOST_BYTES:
        raise ValueError("it is over the limit of 1 MiB")
    count = 0
    sizes: dict[str | None, int] = {}  # of what each anchor stands for
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            sizes[event.anchor] = MOST_VALUES  # what holds itself has no end
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        elif isinstance(event, yaml.AliasEvent):
            count += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent) and event.value.lower().lstrip("+-") in (".nan", ".inf"):
            raise ValueError(f"it holds {event.value}, which is no finite number")
        count += 1
        if count > MOST_VALUES or len(opened) > DEEPEST:
            raise ValueError(f"it is over the limit of {MOST_VALUES:,} values or {DEEPEST} levels")


def read_named[T](folder: str, name: str, schema: type[T]) -> T:
    """Read `config/<folder>/<name>.yaml`."""
    names = sorted(file.stem for file in (CONFIG / folder).glob("*.yaml"))
    if name not in names:
        raise LinkbotError(f"'{name}' is not one of the {folder}; choose from {', '.join(names)}.")
    return read_settings(CONFIG / folder / f"{name}.yaml", schema)
