"""A bag's messages as our values, whoever recorded it and whatever its topics are called."""

import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import zstandard

from linkbot.messages.topics import TOPICS
from linkbot.storage.bags.codecs import decoder, readable_types
from linkbot.storage.bags.files import METADATA, data_files
from linkbot.storage.bags.formats import DataFile, McapFile, SqliteFile
from linkbot.storage.bags.inflating import InflationError, inflate, inflated
from linkbot.storage.bags.writer import read_metadata
from linkbot.values.errors import LinkbotError

Timed = tuple[float, str, Any]  # when it was recorded, our name for its topic, and its value
Warn = Callable[[str], None]

# The topics that a robot's own bag may have under other names.
INPUTS = ("joint_states", "heard", "image", "audio", "scene", "events", "joy", "wrench")
_USUAL_NAMES = {"image": ("/camera/bottom/image_raw", "/camera/bottom/image_raw/compressed")}
_ZSTD = b"\x28\xb5\x2f\xfd"
_MOST_LISTED = 30


def print_warning(text: str) -> None:
    print(f"Warning: {text}", file=sys.stderr, flush=True)


def parse_topics(assignments: Sequence[str]) -> dict[str, str]:
    """`heard=/asr/text` names the bag's topic for one of ours; `audio=` leaves one out."""
    topics = {}
    for assignment in assignments:
        ours, sign, theirs = (part.strip() for part in assignment.replace(":=", "=").partition("="))
        if not sign or (ours := ours.strip("/").lower()) not in INPUTS:
            raise LinkbotError(
                f"'{assignment}' maps no topic; write it like heard=/asr/text, "
                f"for one of {', '.join(INPUTS)}."
            )
        topics[ours] = theirs
    return topics


class Bag:
    """Says through `warn`, once each, what it could not read."""

    def __init__(
        self, path: Path, topics: Mapping[str, str] | None = None, warn: Warn = print_warning
    ) -> None:
        self.path, self._warn = path, warn
        self.warnings: list[str] = []
        self._scratch = tempfile.TemporaryDirectory(prefix="linkbot-")
        self._files = {file: self._open(file) for file in data_files(path)}
        self._types = {name: kind for file in self._files.values() for name, kind in file.types.items()}
        self.attachments = next((file.attachments for file in self._files.values() if file.attachments), {})
        self._check_files()
        self._asked = topics = topics or {}
        found = {ours: self._find(ours, topics.get(ours)) for ours in TOPICS}
        self._sources = {ours: theirs for ours, theirs in found.items() if theirs}

    def __contains__(self, topic: str) -> bool:
        return topic in self._sources

    def read(self, topics: Collection[str], gaps: Mapping[str, float] | None = None) -> Iterator[Timed]:
        """In order of time. Of a topic in `gaps`, messages that follow sooner than that are left out."""
        sources = {self._sources[ours]: ours for ours in topics if ours in self}
        decoders = {theirs: decoder(ours, self._types[theirs]) for theirs, ours in sources.items()}
        gaps, due, now = gaps or {}, dict.fromkeys(topics, 0.0), 0.0
        for file in self._files.values() if sources else ():
            for nanoseconds, theirs, message in file.messages(sources):
                now, ours = max(now, nanoseconds * 1e-9), sources[theirs]
                if now < due[ours]:
                    continue
                due[ours] = now + gaps.get(ours, 0)
                try:
                    if message[:4] == _ZSTD:
                        message = inflated(message, self.path)
                    value = decoders[theirs](message)
                except InflationError:
                    raise
                except (LinkbotError, zstandard.ZstdError) as error:
                    self.warn(f"{self.path} has messages on {theirs} that are left out. {error}")
                else:
                    yield now, ours, value
            self._check_whole()

    def require(self, *needs: Sequence[str]) -> None:
        """Each need is met by any one of its topics."""
        if missing := [need for need in needs if not any(topic in self for topic in need)]:
            wanted = ", and ".join(
                " or ".join(f"`{topic}` ({TOPICS[topic].type})" for topic in need) for need in missing
            )
            raise LinkbotError(
                f"{self.path} lacks the wanted topics {wanted}; it has {self._listing()}; "
                f"name the ones to use with --topic {missing[0][0]}=/NAME."
            )

    def mention_unused(self, ours: str) -> None:
        """Point to a topic that could serve, where none has the usual name."""
        fitting = self._fitting(ours)
        if fitting and ours not in self and ours not in self._asked:
            self.warn(
                f"{self.path} has {', '.join(fitting)}, "
                f"which is not used without --topic {ours}={fitting[0]}."
            )

    def warn(self, text: str) -> None:
        if text not in self.warnings and len(self.warnings) < _MOST_LISTED:
            self.warnings.append(text)
            self._warn(text)

    def close(self) -> None:
        self._scratch.cleanup()

    def _open(self, file: Path) -> DataFile:
        plain, whole = file, True
        if file.suffix.lower() == ".zstd":
            plain = Path(self._scratch.name) / file.stem
            with file.open("rb") as source, plain.open("wb") as target:
                try:
                    target.writelines(inflate(source, file))
                except zstandard.ZstdError:
                    whole = False
        opened = McapFile(plain) if plain.suffix.lower() == ".mcap" else SqliteFile(plain)
        opened.whole &= whole
        return opened

    def _check_files(self) -> None:
        self._check_whole()
        if not self.path.is_dir():
            return
        listed = read_metadata(self.path).get("relative_file_paths")
        if not isinstance(listed, list):
            self.warn(f"{self.path} has no readable {METADATA}; its data files are read as far as they go.")
            return
        present = {file.name.removesuffix(".zstd") for file in self._files}
        for name in (Path(str(entry)).name for entry in listed):
            if name.removesuffix(".zstd") not in present:
                self.warn(f"{self.path} lacks its file {name}; the others are read.")

    def _check_whole(self) -> None:
        for path, file in self._files.items():
            if not file.whole:
                self.warn(f"{path} is cut short or damaged; it is read as far as it goes.")

    def _fitting(self, ours: str) -> list[str]:
        return sorted(name for name, kind in self._types.items() if kind in readable_types(ours))

    def _find(self, ours: str, asked: str | None) -> str:
        fitting = self._fitting(ours)
        if asked is not None:
            named = next((name for name in fitting if name.lstrip("/") == asked.lstrip("/")), "")
            if asked and not named:
                raise LinkbotError(
                    f"{self.path} lacks the wanted topic {asked} of type {TOPICS[ours].type}; "
                    f"it has {self._listing()}; correct --topic."
                )
            return named
        for ending in (f"/recorded/{ours}", f"/{ours}", *_USUAL_NAMES.get(ours, ())):
            named_so = [name for name in fitting if f"/{name}".endswith(ending)]
            if len(named_so) > 1 and ours in INPUTS:
                raise LinkbotError(
                    f"{self.path} has both {' and '.join(named_so)}; "
                    f"choose with --topic {ours}={named_so[0]}."
                )
            if len(named_so) == 1:
                return named_so[0]
        return ""

    def _listing(self) -> str:
        names = [f"{name} ({kind.replace('/msg/', '/')})" for name, kind in sorted(self._types.items())]
        more = [f"{len(names) - _MOST_LISTED} more"] * (len(names) > _MOST_LISTED)
        return ", ".join(names[:_MOST_LISTED] + more) or "no messages"
