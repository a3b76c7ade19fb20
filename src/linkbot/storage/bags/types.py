"""The message types that bags are written and read with."""

from functools import cache
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
NAO_AUDIO = "naoqi_bridge_msgs/msg/AudioBuffer"


@cache
def typestore() -> Typestore:
    store = get_typestore(Stores.ROS2_JAZZY)
    fields = "std_msgs/Header header\nuint16 frequency\nuint8[] channel_map\nint16[] data"
    store.register(get_types_from_msg(fields, NAO_AUDIO))
    return store


def full_name(type_name: str) -> str:
    return type_name if "/msg/" in type_name else type_name.replace("/", "/msg/")


def parse(raw: bytes, type_name: str) -> Any:
    """`Typestore.deserialize_cdr` refuses the spare bytes that Fast DDS leaves after some messages."""
    store = typestore()
    definition = store.get_msgdef(type_name)
    read = definition.deserialize_cdr_le if raw[1] else definition.deserialize_cdr_be
    return read(raw[4:], 0, definition.cls, store)[0]


def pack(message: Any) -> bytes:
    return bytes(typestore().serialize_cdr(message, message.__msgtype__))
