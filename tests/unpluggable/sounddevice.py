"""Stands in for PortAudio: one quiet microphone, plugged in while the file $MICROPHONE_PLUG exists."""

import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

default = SimpleNamespace(device=(0, -1))
PortAudioError = OSError
_terminate = _initialize = lambda: None
_DEVICE = {
    "index": 0,
    "name": "USB",
    "max_input_channels": 1,
    "max_output_channels": 0,
    "default_samplerate": 16000,
}


def query_devices():
    return [_DEVICE] * Path(os.environ["MICROPHONE_PLUG"]).exists()


class InputStream(SimpleNamespace):
    """As with some real devices, the stream stays active when it is unplugged, and only falls silent."""

    def start(self):
        self.active = True
        threading.Thread(target=self._record, daemon=True).start()

    def close(self):
        self.active = False

    def _record(self):
        while self.active and query_devices():
            self.callback(np.zeros((self.blocksize, 1), np.int16))
            time.sleep(self.blocksize / self.samplerate)
