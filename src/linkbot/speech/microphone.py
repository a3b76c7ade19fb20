"""A microphone, at whatever rate and channel count it offers."""

import time
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from linkbot.speech.audio import Converter, Samples
from linkbot.speech.devices import portaudio
from linkbot.values.errors import LinkbotError

BLOCK = 0.03  # seconds
SILENT_FOR = 2.0  # seconds without a block after which the device counts as gone


class Microphone:
    """Calls `on_audio` on PortAudio's thread, which must not be kept waiting. Use one at a time."""

    def __init__(self, on_audio: Callable[[Samples], None], device: str = "") -> None:
        self._on_audio = on_audio
        self._device = _choose(device.strip())
        self.name: str = self._device["name"]
        self._stream: Any = None
        self._last_block = 0.0

    def start(self) -> None:
        self.close()
        sound = portaudio()
        rate = int(self._device["default_samplerate"])
        # ALSA's virtual devices claim dozens of channels.
        channels = min(self._device["max_input_channels"], 2)
        converter = Converter(rate, channels)

        def take(block: NDArray, *_: object) -> None:
            self._last_block = time.monotonic()
            self._on_audio(converter.convert(block))

        self._last_block = time.monotonic()
        try:
            self._stream = sound.InputStream(
                device=self._device["index"],
                samplerate=rate,
                channels=channels,
                dtype="int16",
                blocksize=int(rate * BLOCK),
                callback=take,
            )
            self._stream.start()
        except sound.PortAudioError as error:
            self.close()
            raise LinkbotError(
                f"Cannot open the microphone '{self.name}' ({error}); "
                "close the program that is using it, or choose another."
            ) from error

    @property
    def alive(self) -> bool:
        """An unplugged device may end its stream, or just stop sending."""
        return bool(self._stream and self._stream.active) and time.monotonic() - self._last_block < SILENT_FOR

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()


def _choose(wanted: str) -> dict[str, Any]:
    sound = portaudio()
    # PortAudio lists the devices once, and sounddevice has no public way to find one plugged in since.
    sound._terminate()
    sound._initialize()
    inputs: list[dict[str, Any]] = [each for each in sound.query_devices() if each["max_input_channels"] > 0]
    if not inputs:
        raise LinkbotError("There is no microphone; plug one in, or type your sentences.")
    if not wanted:
        return next((each for each in inputs if each["index"] == sound.default.device[0]), inputs[0])
    if wanted.isdecimal():
        matches = [each for each in inputs if each["index"] == int(wanted)]
    else:
        matches = [each for each in inputs if wanted.lower() == each["name"].lower()]
        matches = matches or [each for each in inputs if wanted.lower() in each["name"].lower()]
    if len(matches) == 1:
        return matches[0]
    choices = ", ".join(f"{each['index']} ({each['name']})" for each in matches or inputs)
    problem = "Several microphones match" if matches else "No microphone matches"
    raise LinkbotError(f"{problem} '{wanted}'; choose from {choices}.")
