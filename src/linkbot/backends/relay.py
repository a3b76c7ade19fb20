"""Runs a library's bindings in a process of their own, under the Python that they were built for.

conda-forge's bindings cannot be loaded beside ROS, whose C++ runtime is older. Their calls also block,
which the bridge may not. `relay_end` is the other end.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from linkbot.backends.relay_end import LONGEST_FAREWELL
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import cache_folder

# linkbot's own folder comes last, so that it hides nothing of the other Python's.
_START = "import sys, runpy; sys.path.append(sys.argv[1]); runpy.run_module(sys.argv[2], run_name='__main__')"


def conda_prefix(program: str) -> Path | None:
    """The conda environment from which this program is on PATH, if it is from one."""
    found = shutil.which(program)
    prefix = Path(found).resolve().parents[1] if found else None
    return prefix if prefix and (prefix / "conda-meta").is_dir() else None


def _python_for(program: str) -> list[str]:
    """A package manager puts its Python beside the program. ROS and builds from source set PYTHONPATH."""
    found = shutil.which(program)
    if not found or not (beside := Path(found).resolve().with_name("python3")).exists():
        return [sys.executable]
    return [str(beside), "-I"] if conda_prefix(program) else [str(beside)]


class Relay:
    """Runs `NAME_relay`. A message is a kind and some values, all of Python's own types."""

    def __init__(self, name: str, program: str, environment: Mapping[str, str]) -> None:
        self.log = cache_folder() / f"{name}.log"
        self.log.parent.mkdir(parents=True, exist_ok=True)
        self._name = name
        self._pipe, theirs = Pipe()
        self._listener: threading.Thread | None = None
        module, folder = f"linkbot.backends.{name}_relay", str(Path(__file__).parents[2])
        with theirs, self.log.open("w") as log:
            self._process = subprocess.Popen(
                [*_python_for(program), "-c", _START, folder, module, str(theirs.fileno())],
                env={**os.environ, **environment},
                pass_fds=[theirs.fileno()],
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=os.setpgrp,  # Ctrl-C must leave the bridge time to hold the arms
            )

    def start(self, settings: dict[str, Any], seconds: float, silence: str) -> Any:
        """The relay's answer once it is ready. `silence` is the error if none comes in time."""
        self.send("start", settings)
        try:
            kind, answer = self._pipe.recv() if self._pipe.poll(seconds) else ("failed", silence)
        except (EOFError, OSError):
            kind, answer = "failed", f"The {self._name} bindings crashed; {self.log} says why."
        if kind == "failed":
            self.close(patience=0.5)
            raise LinkbotError(answer)
        return answer

    def listen(self, receiver: object, on_end: Callable[[], None]) -> None:
        """Call `receiver.on_KIND(*values)` for each message, from a thread."""

        def run() -> None:
            try:
                while True:
                    kind, *values = self._pipe.recv()
                    getattr(receiver, f"on_{kind}")(*values)
            except (EOFError, ConnectionError):
                pass
            except Exception:
                traceback.print_exc()
            on_end()

        self._listener = threading.Thread(target=run, daemon=True)
        self._listener.start()

    def send(self, kind: str, *values: object) -> None:
        with contextlib.suppress(OSError):  # the listener reports a relay that has ended
            self._pipe.send((kind, *values))

    def close(self, patience: float = LONGEST_FAREWELL) -> None:
        if self._pipe.closed:
            return
        self.send("end")
        try:
            self._process.wait(patience)
        except subprocess.TimeoutExpired:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        if self._listener:
            self._listener.join()
        self._pipe.close()
