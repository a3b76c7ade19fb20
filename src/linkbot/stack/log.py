"""Messages for the user, on standard error."""

import contextlib
import os


def log(text: str) -> None:
    """A log on a full disk must not end the run."""
    with contextlib.suppress(OSError):
        os.write(2, f"{text}\n".encode(errors="replace"))
