"""Keeps a stand-in in a process of its own, so that it and the test do not hold each other up."""

import multiprocessing
import os
import pkgutil
import subprocess
import sys
import traceback
from multiprocessing.connection import Connection
from pathlib import Path

from linkbot.nodes.plan import discovery_environment


class Remote:
    """Calls the methods of `pkgutil.resolve_name(maker)(*arguments)`."""

    def __init__(self, maker, *arguments):
        self._pipe, theirs = multiprocessing.Pipe()
        settings = {"PYTHONPATH": str(Path(__file__).parents[2]), "MUJOCO_GL": "egl", "LP_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            env=os.environ | settings | {"OPENBLAS_NUM_THREADS": "1"} | discovery_environment("local"),
        )
        theirs.close()
        self._call(maker, *arguments)

    def __getattr__(self, name):
        return lambda *arguments, **keywords: self._call(name, *arguments, **keywords)

    def close(self):
        self._pipe.close()
        self._process.wait(30)

    def _call(self, name, *arguments, **keywords):
        self._pipe.send((name, arguments, keywords))
        assert self._pipe.poll(90), f"The stand-in does not answer {name}."
        failure, value = self._pipe.recv()
        assert not failure, failure
        return value


def serve(pipe, target=None):
    """Without a target, the first call makes it. Returns when the other end closes."""
    while True:
        try:
            name, arguments, keywords = pipe.recv()
        except (EOFError, OSError):
            return
        try:
            if target is None:
                target, answer = pkgutil.resolve_name(name)(*arguments), ("", None)
            else:
                answer = ("", getattr(target, name)(*arguments, **keywords))
        except Exception:
            answer = (traceback.format_exc(), None)
        try:
            pipe.send(answer)
        except OSError:
            return


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
    os._exit(0)  # its threads never end
