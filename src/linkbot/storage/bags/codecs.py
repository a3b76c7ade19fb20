"""From a bag's bytes to our values, through the same decoders as live topics."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from linkbot.messages import decode
from linkbot.messages.topics import TOPICS
from linkbot.storage.bags.types import COMPRESSED_IMAGE, NAO_AUDIO, full_name, parse
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import Picture

# What a robot's own driver may publish in place of our type.
_OTHER_TYPES = {"image": COMPRESSED_IMAGE, "audio": NAO_AUDIO}


def readable_types(topic: str) -> tuple[str, ...]:
    return (full_name(TOPICS[topic].type), *([_OTHER_TYPES[topic]] if topic in _OTHER_TYPES else []))


def decoder(topic: str, type_name: str) -> Callable[[bytes], Any]:
    """NAO's audio stays a message: it is resampled as a stream, by the code of its backend."""
    convert = getattr(decode, TOPICS[topic].codec)
    if type_name == COMPRESSED_IMAGE:
        convert = _decompressed
    elif type_name == NAO_AUDIO:
        convert = _unchanged

    def read(raw: bytes) -> Any:
        try:
            message = parse(raw, type_name)
        except Exception as error:  # its generated parsers fail in many ways
            raise LinkbotError(f"They are not valid {type_name}.") from error
        return convert(message)

    return read


def _decompressed(message: Any) -> Picture:
    import cv2
    from PIL import Image

    try:  # Pillow tells the size without unpacking, and OpenCV unpacks faster
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            side = max(Image.open(io.BytesIO(message.data)).size)
    except Image.DecompressionBombError:
        side = decode.MAX_IMAGE_SIDE + 1
    except (OSError, ValueError):
        side = 0
    if side > decode.MAX_IMAGE_SIDE:
        raise LinkbotError(f"They are over the limit of {decode.MAX_IMAGE_SIDE:,} pixels a side.")
    bgr = cv2.imdecode(message.data, cv2.IMREAD_COLOR) if side else None
    if bgr is None:
        raise LinkbotError("They are neither JPEG nor PNG.")
    return Picture(decode.seconds(message.header.stamp), np.ascontiguousarray(bgr[..., ::-1], np.uint8))


def _unchanged(message: Any) -> Any:
    return message
