"""The child process that speaks one text, read from standard input. A fault is its last line of output.

pyttsx3 loses sentences when it is kept alive, and counts a failed `aplay` as spoken. So it gets a
process for each text and only writes a file, which PortAudio plays.
"""

import sys
import tempfile
import threading
from pathlib import Path

import pyttsx3
import soundfile
import soxr

from linkbot.speech.devices import portaudio

WORDS_A_MINUTE = 165


def render(text: str, file: Path) -> None:
    engine = pyttsx3.init()
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.setProperty("rate", WORDS_A_MINUTE)
    engine.save_to_file(text, str(file))
    engine.runAndWait()
    finished.wait()  # runAndWait can return before the file exists; the parent holds the time-out


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "speech.wav"
        render(sys.stdin.buffer.read().decode(), file)
        wave, rate = soundfile.read(file, dtype="float32")
    sound = portaudio()
    # A sound card that is addressed directly may take no rate but its own.
    native = sound.query_devices(kind="output")["default_samplerate"]
    sound.play(soxr.resample(wave, rate, native), native, blocking=True)


if __name__ == "__main__":
    main()
