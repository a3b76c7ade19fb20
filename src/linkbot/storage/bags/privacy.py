"""What a recording holds. Sound, pictures and talk that was not meant for the robot need the user's wish."""

from linkbot.messages.topics import TOPICS
from linkbot.storage.bags.types import full_name, pack, parse

_NEVER = ("clock", "world", "restage", "left_wrench", "right_wrench")  # of no use afterwards


def recorded_topics(audio: bool, images: bool, listening: bool) -> dict[str, str]:
    """Each live topic, with its name in the bag. A `listening` stack repeats all sound on `microphone`."""
    personal = {"audio": audio and not listening, "microphone": audio and listening, "partial": audio}
    return {
        name: "audio" if name == "microphone" else name
        for name, topic in TOPICS.items()
        if name not in _NEVER and personal.get(name, images or topic.codec not in ("picture", "depth"))
    }


def without_overheard(utterance: bytes) -> bytes:
    message = parse(utterance, full_name(TOPICS["utterance"].type))
    for status in message.status:
        status.values = [pair for pair in status.values if pair.key not in ("guess", "alternatives")]
    return pack(message)
