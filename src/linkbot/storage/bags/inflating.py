"""Unpacks zstd, but no further than a recording plausibly goes."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import zstandard

from linkbot.values.errors import LinkbotError

_ALLOWANCE = 64 << 20  # bytes, which anything may unpack to
_LARGEST_RATIO = 1000  # beyond that
_READ, _WRITE = 1 << 12, 1 << 17  # bytes at a time


class InflationError(LinkbotError):
    """Unlike damage, this ends the reading: a bag could hold any number of such pieces."""


def inflate(packed: BinaryIO, file: Path) -> Iterator[bytes]:
    size, reader = 0, zstandard.ZstdDecompressor().stream_reader(packed, _READ, read_across_frames=True)
    while block := reader.read(_WRITE):
        size += len(block)
        if size > _ALLOWANCE + _LARGEST_RATIO * packed.tell():
            raise InflationError(
                f"{file} unpacks to over the limit of {_LARGEST_RATIO:,} times its size; "
                "if you trust it, convert it to a bag without compression."
            )
        yield block


def inflated(packed: bytes, file: Path) -> bytes:
    return b"".join(inflate(io.BytesIO(packed), file))
