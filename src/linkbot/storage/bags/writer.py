"""Writes a rosbag2 folder that is a valid bag after every flush, however the process then ends."""

import contextlib
import io
import os
import struct
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from mcap.opcode import Opcode
from mcap.writer import MCAP0_MAGIC, Writer

from linkbot.storage.atomic import write_atomically
from linkbot.storage.bags.files import METADATA, check_unused, data_files
from linkbot.storage.bags.types import full_name, typestore
from linkbot.values.errors import LinkbotError
from linkbot.values.settings import read_settings

_ROOT = "rosbag2_bagfile_information"
# The shortest legal end of an MCAP file: no checksum and no index.
_SEAL = struct.pack("<BQI", Opcode.DATA_END, 4, 0) + struct.pack("<BQQQI", Opcode.FOOTER, 20, 0, 0, 0)
_SEAL += MCAP0_MAGIC


class _SealedFile(io.BytesIO):
    """Gathers what is written, and puts it on the disk in one piece, with a seal that the next replaces."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        self._saved = 0

    def tell(self) -> int:
        return self._saved + super().tell()

    def save(self, seal: bytes = _SEAL) -> None:
        fresh = self.getvalue()
        self.seek(0)
        self.truncate()
        try:
            self._put(fresh + seal)
        except OSError:
            os.ftruncate(self._descriptor, self._saved + len(_SEAL))
            self._put(_SEAL)  # where the last seal was, so it needs no new room
            raise
        self._saved += len(fresh)
        os.fsync(self._descriptor)

    def close(self) -> None:
        if not self.closed:
            os.close(self._descriptor)
        super().close()

    def _put(self, content: bytes) -> None:
        done = 0
        while done < len(content):
            done += os.pwrite(self._descriptor, content[done:], self._saved + done)


class BagWriter:
    """After an OSError it is closed, and the bag holds all that was flushed before."""

    def __init__(self, folder: Path, attachments: Mapping[str, bytes], run: str = "") -> None:
        """A bag that the same `run` began goes on in a new file. Any other is left alone."""
        self._folder, self._run = folder, run
        self._earlier = metadata_of_run(folder, run)
        if not self._earlier:
            check_unused(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self._name = f"{folder.resolve().name.lstrip('.')}_{len(data_files(folder))}.mcap"
        self._types: dict[str, str] = {}
        self._schemas: dict[str, int] = {}
        self._channels: dict[str, int] = {}
        self._counts: Counter[str] = Counter()
        self._waiting: list[tuple[int, str, bytes]] = []
        self._first = self._last = 0
        self._file = _SealedFile(folder / self._name)
        self._mcap = Writer(self._file)
        self._mcap.start("ros2")
        for name, content in attachments.items():
            self._mcap.add_attachment(0, 0, name, "application/octet-stream", content)
        try:
            self.flush()
        except OSError:
            (folder / self._name).unlink()
            raise

    def add(self, topic: str, type_name: str, nanoseconds: int, message: bytes) -> None:
        """`message` is in CDR. Messages may come out of order."""
        if not self._file.closed:
            self._types[topic] = type_name
            self._waiting.append((nanoseconds, topic, message))

    def flush(self) -> None:
        self._save(last=False)

    def close(self) -> None:
        """Also writes the index, with which viewers can seek."""
        self._save(last=True)
        self._file.close()

    def _save(self, last: bool) -> None:
        if self._file.closed:
            return
        waiting, self._waiting = self._waiting, []
        for nanoseconds, topic, message in sorted(waiting, key=lambda entry: entry[0]):
            # Some readers refuse a file that has neither index nor order, so a straggler is dated later.
            self._last = max(self._last, nanoseconds)
            self._first = self._first if self._counts else self._last
            self._mcap.add_message(self._channel(topic), self._last, message, nanoseconds)
            self._counts[topic] += 1
        try:
            self._mcap.flush()
            self._file.save()
            write_atomically(self._folder / METADATA, msgspec.yaml.encode({_ROOT: self._metadata()}))
            if last:
                self._mcap.finish()
                self._file.save(seal=b"")
        except OSError:
            self._file.close()
            raise

    def _channel(self, topic: str) -> int:
        if topic not in self._channels:
            kind = full_name(self._types[topic])
            if kind not in self._schemas:
                definition = typestore().generate_msgdef(kind, ros_version=2)[0]
                self._schemas[kind] = self._mcap.register_schema(kind, "ros2msg", definition.encode())
            about = {"offered_qos_profiles": "", "topic_type_hash": typestore().hash_rihs01(kind)}
            self._channels[topic] = self._mcap.register_channel(topic, "cdr", self._schemas[kind], about)
        return self._channels[topic]

    def _metadata(self) -> dict[str, Any]:
        """Version 5, which every rosbag2 since Humble reads."""
        own = {"path": self._name, **_extent(self._first, self._last, self._counts.total())}
        files = [*self._earlier.get("files", ()), own]
        counts, types = self._counts.copy(), dict(self._types)
        for entry in self._earlier.get("topics_with_message_count", ()):
            topic = entry["topic_metadata"]
            counts[topic["name"]] += entry["message_count"]
            types[topic["name"]] = topic["type"]
        spans = [
            (
                start := file["starting_time"]["nanoseconds_since_epoch"],
                start + file["duration"]["nanoseconds"],
            )
            for file in files
            if file["message_count"]
        ] or [(0, 0)]
        topics = [
            {
                "topic_metadata": {
                    "name": name,
                    "type": full_name(types[name]),
                    "serialization_format": "cdr",
                    "offered_qos_profiles": "",
                },
                "message_count": count,
            }
            for name, count in counts.items()
        ]
        return {
            "version": 5,
            "storage_identifier": "mcap",
            **_extent(min(spans)[0], max(end for _, end in spans), counts.total()),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [file["path"] for file in files],
            "files": files,
            "custom_data": {"linkbot_run": self._run},
        }


def _extent(first: int, last: int, count: int) -> dict[str, Any]:
    return {
        "starting_time": {"nanoseconds_since_epoch": first},
        "duration": {"nanoseconds": last - first},
        "message_count": count,
    }


def read_metadata(folder: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    with contextlib.suppress(OSError, LinkbotError, KeyError):
        return read_settings(folder / METADATA, dict[str, dict[str, Any]])[_ROOT]
    return {}


def metadata_of_run(folder: Path, run: str) -> dict[str, Any]:
    """Empty unless this run began the bag."""
    metadata = read_metadata(folder)
    return metadata if run and metadata.get("custom_data") == {"linkbot_run": run} else {}
