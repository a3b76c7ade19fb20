"""Which files make a bag. Quick to import, since commands ask before they load anything."""

import re
from collections.abc import Iterable
from pathlib import Path

from linkbot.values.errors import LinkbotError

METADATA = "metadata.yaml"
_ENDINGS = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")


def is_bag(path: str | Path) -> bool:
    """Whether this is a bag, one of a bag's files, or a folder with bags in it."""
    return bool(_bags_in(Path(path)))


def find_bags(paths: Iterable[str | Path]) -> list[Path]:
    bags: dict[Path, Path] = {}
    for path in map(Path, paths):
        if path.suffix == ".bag" and path.is_file():
            raise LinkbotError(f"{path} is a ROS 1 bag; convert it with `rosbags-convert`.")
        if not (found := _bags_in(path)):
            raise LinkbotError(f"There is no bag at {path}; give a folder that holds .mcap or .db3 files.")
        bags |= {bag.resolve(): bag for bag in found}
    return list(bags.values())


def data_files(bag: Path) -> list[Path]:
    """In the order in which they were written."""
    files = [file for file in (bag.iterdir() if bag.is_dir() else [bag]) if _holds_messages(file)]
    # A recorder that died while it compressed a file leaves both.
    return sorted((file for file in files if file.with_suffix("") not in files), key=_counting)


def check_unused(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise LinkbotError(f"{folder} exists already, and is never overwritten; choose a new name.")


def _bags_in(path: Path) -> list[Path]:
    if path.name == METADATA:
        path = path.parent
    if data_files(path):
        return [path]
    # A study's folder: a bag, or a folder of them, for each participant.
    inside = (file for depth in ("*/*", "*/*/*") for file in path.glob(depth) if _holds_messages(file))
    return sorted({file.parent for file in inside}, key=_counting) if path.is_dir() else []


def _holds_messages(file: Path) -> bool:
    return file.name.lower().endswith(_ENDINGS) and not file.name.startswith(".") and file.is_file()


def _counting(path: Path) -> list[str]:
    """bag_10 comes after bag_9."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path))]
