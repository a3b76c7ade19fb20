"""One data file of a bag, in MCAP or SQLite, read as far as it goes."""

import bisect
import contextlib
import operator
import sqlite3
import struct
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from mcap import records
from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.stream_reader import StreamReader, breakup_chunk, get_chunk_data_stream
from mcap.summary import Summary

from linkbot.storage.bags.inflating import InflationError, inflated

Raw = tuple[int, str, bytes]  # nanoseconds, topic, message

LARGEST_RECORD = 1 << 30  # bytes
_RECORD = struct.Struct("<BQ")  # its kind and length
_MESSAGE = struct.Struct("<H4xQ8x")  # its channel and the time at which it was recorded
_TIME = operator.itemgetter(0)


class DataFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.whole = True  # false once it is known to be cut short or damaged
        self.types: dict[str, str] = {}  # of the topics that have messages
        self.attachments: dict[str, bytes] = {}
        with self._until_damage():
            self._survey()

    def messages(self, topics: Collection[str]) -> Iterator[Raw]:
        with self._until_damage():
            yield from self._messages(topics)

    def _survey(self) -> None:
        raise NotImplementedError

    def _messages(self, topics: Collection[str]) -> Iterator[Raw]:
        raise NotImplementedError

    @contextlib.contextmanager
    def _until_damage(self) -> Iterator[None]:
        try:
            yield
        except (PermissionError, InflationError):
            raise
        except Exception:  # damage shows as any error of the parser or of a decompressor
            self.whole = False


class McapFile(DataFile):
    _index: Summary | None = None

    def _survey(self) -> None:
        with self.path.open("rb") as stream, self._until_damage():
            reader = SeekingReader(stream, record_size_limit=LARGEST_RECORD)
            summary = reader.get_summary()
            if summary is None:
                # Others may write no index by choice; our own recorder writes one when it ends well.
                self.whole = not any(self._first_attachment())
            elif summary.statistics and summary.chunk_indexes:
                counts = summary.statistics.channel_message_counts
                self.types = {
                    channel.topic: _type(channel, summary.schemas.get(channel.schema_id))
                    for channel in summary.channels.values()
                    if counts.get(channel.id) or not counts
                }
                self.attachments = {one.name: one.data for one in reader.iter_attachments()}
                self._index = summary
        if self._index is None:
            for _ in self._scan(()):
                pass

    def _first_attachment(self) -> Iterator[records.Attachment]:
        with self.path.open("rb") as stream:
            for _, record in zip(range(2), StreamReader(stream, emit_chunks=True).records, strict=False):
                if isinstance(record, records.Attachment):
                    yield record

    def _messages(self, topics: Collection[str]) -> Iterator[Raw]:
        if self._index is None:
            yield from self._scan(topics)
            return
        # The library's own iterator builds an object for every message, wanted or not, at twice the cost.
        wanted = {number: one.topic for number, one in self._index.channels.items() if one.topic in topics}
        waiting: list[Raw] = []  # chunks may overlap in time
        with self.path.open("rb") as stream:
            for chunk in sorted(self._index.chunk_indexes, key=lambda chunk: chunk.message_start_time):
                if chunk.message_index_offsets and wanted.keys().isdisjoint(chunk.message_index_offsets):
                    continue
                due = bisect.bisect_right(waiting, chunk.message_start_time, key=_TIME)
                yield from waiting[:due]
                stream.seek(chunk.chunk_start_offset + _RECORD.size)
                waiting = waiting[due:]
                with self._until_damage():
                    waiting += _chunk_messages(
                        self._plain(records.Chunk.read(ReadDataStream(stream))), wanted
                    )
                waiting.sort(key=_TIME)
        yield from waiting

    def _scan(self, topics: Collection[str]) -> Iterator[Raw]:
        schemas: dict[int, records.Schema] = {}
        channels: dict[int, records.Channel] = {}
        with self.path.open("rb") as stream:
            for record in self._records(stream):
                if isinstance(record, records.Message):
                    channel = channels[record.channel_id]
                    if channel.topic not in self.types:
                        self.types[channel.topic] = _type(channel, schemas.get(channel.schema_id))
                    if channel.topic in topics:
                        yield record.log_time, channel.topic, record.data
                elif isinstance(record, records.Channel):
                    channels[record.id] = record
                elif isinstance(record, records.Schema):
                    schemas[record.id] = record
                elif isinstance(record, records.Attachment):
                    self.attachments[record.name] = record.data

    def _records(self, stream: BinaryIO) -> Iterator[records.McapRecord]:
        reader = StreamReader(stream, emit_chunks=True, validate_crcs=True, record_size_limit=LARGEST_RECORD)
        for record in reader.records:
            if isinstance(record, records.Chunk):
                yield from breakup_chunk(self._plain(record), validate_crc=True)
            else:
                yield record

    def _plain(self, chunk: records.Chunk) -> records.Chunk:
        """The library would unpack whatever size a chunk claims. LZ4 cannot inflate as far as the limit."""
        if chunk.compression != "zstd":
            return chunk
        return replace(chunk, compression="", data=inflated(chunk.data, self.path))


def _chunk_messages(chunk: records.Chunk, wanted: dict[int, str]) -> Iterator[Raw]:
    stream, size = get_chunk_data_stream(chunk, validate_crc=True)
    content, end = stream.read(size), 0
    while end < size:
        opcode, length = _RECORD.unpack_from(content, end)
        start = end + _RECORD.size
        end = start + length
        if opcode == Opcode.MESSAGE:
            channel, nanoseconds = _MESSAGE.unpack_from(content, start)
            if channel in wanted:
                yield nanoseconds, wanted[channel], content[start + _MESSAGE.size : end]


def _type(channel: records.Channel, schema: records.Schema | None) -> str:
    return schema.name if schema and channel.message_encoding == "cdr" else channel.message_encoding


class SqliteFile(DataFile):
    def _survey(self) -> None:
        with self._open() as database:
            topics = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
            self._names = {number: name for number, (name, _) in topics.items()}
            for (number,) in database.execute("SELECT topic_id FROM messages"):
                self.types.setdefault(*topics[number])
            (size,), (pages,) = (database.execute(f"PRAGMA page_{x}").fetchone() for x in ("size", "count"))
            self.whole = self._has_log or self.path.stat().st_size >= size * pages

    def _messages(self, topics: Collection[str]) -> Iterator[Raw]:
        numbers = ",".join(str(int(number)) for number, name in self._names.items() if name in topics)
        # The index on time may be in the part that is lost.
        order = "timestamp, id" if self.whole else "id"
        query = (
            f"SELECT timestamp, topic_id, data FROM messages WHERE topic_id IN ({numbers}) ORDER BY {order}"
        )
        with self._open() as database:
            for nanoseconds, number, message in database.execute(query):
                yield nanoseconds, self._names[number], message

    @property
    def _has_log(self) -> bool:
        """A recorder that died leaves its last messages in a file beside the database."""
        return self.path.with_name(f"{self.path.name}-wal").exists()

    @contextlib.contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        mode = "mode=ro" if self._has_log else "immutable=1"
        with contextlib.closing(
            sqlite3.connect(f"{self.path.resolve().as_uri()}?{mode}", uri=True)
        ) as database:
            database.execute("PRAGMA writable_schema=ON")  # or a file that is cut short does not open at all
            yield database
