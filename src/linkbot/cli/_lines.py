"""What `parse` and `phrase` share: a grammar that answers standard input line by line."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from linkbot.storage.lines import LONGEST_LINE
from linkbot.values.errors import LinkbotError

if TYPE_CHECKING:
    from linkbot.grammar.model import Grammar


def open_grammar(model: Path) -> "Grammar":
    # One sentence is too little work to share out, and a pool of threads is slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from linkbot.storage.grammar_model import load_grammar

    return load_grammar(model)


def input_lines() -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: sys.stdin.buffer.readline(LONGEST_LINE + 1), b""), 1):
        if len(line) > LONGEST_LINE:
            raise LinkbotError(
                f"Line {number} of the input is over the limit of {LONGEST_LINE:,} bytes; split it."
            )
        try:
            yield number, line.decode("utf-8-sig").strip()
        except UnicodeDecodeError as error:
            raise LinkbotError(f"Line {number} of the input is not UTF-8 text; save it as UTF-8.") from error
