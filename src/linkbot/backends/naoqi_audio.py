"""The driver's four channels as one stream for the recogniser."""

from typing import Any

import numpy as np

from linkbot.speech.audio import Converter, Samples
from linkbot.values.errors import LinkbotError

_FRONT = (0, 1, 2)  # left, centre and right, in AudioBuffer's codes


class FrontMicrophones:
    """The rear ones sit beside the head's fan, and come first in the buffer on newer robots."""

    def __init__(self) -> None:
        self._form = (0, 0)
        self._converter: Converter | None = None

    def convert(self, rate: int, channel_map: list[int], interleaved: Any) -> Samples:
        if not channel_map or len(interleaved) % len(channel_map):
            raise LinkbotError(
                "The samples on /audio do not match their channel_map; check what publishes that topic."
            )
        frames = np.asarray(interleaved, np.int16).reshape(-1, len(channel_map))
        front = [offset for offset, code in enumerate(channel_map) if code in _FRONT]
        chosen = frames[:, front] if front else frames
        if self._converter is None or self._form != (rate, chosen.shape[1]):
            self._converter, self._form = Converter(rate, chosen.shape[1]), (rate, chosen.shape[1])
        return self._converter.convert(chosen)
