"""Text, line by line, so that a file which is none is refused before it fills the memory."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from linkbot.values.errors import LinkbotError

LONGEST_LINE = 100_000  # characters
MOST_BYTES = 256 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")


def text_lines(path: Path, most: int, form: str = "UTF-8") -> Iterator[str]:
    """With their line ends."""
    if path.stat().st_size > MOST_BYTES:
        raise LinkbotError(f"{path} is over the limit of 256 MiB for a text file; split it.")
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise LinkbotError(
                    f"{path}, line {number} is over the limit of {LONGEST_LINE:,} characters; "
                    "check that it is the right file."
                )
            if not line.isascii() and _UNDECODED.search(line):
                raise LinkbotError(f"{path}, line {number}: This is not UTF-8 text; save the file as {form}.")
            if number > most:
                raise LinkbotError(f"{path} is over the limit of {most:,} lines; split it.")
            yield line
