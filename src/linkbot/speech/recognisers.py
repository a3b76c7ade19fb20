"""The choice of recogniser. Each is imported only when it is chosen."""

from collections.abc import Sequence

from linkbot.speech.hearing import Recogniser
from linkbot.values.errors import LinkbotError
from linkbot.values.words import Words

__all__ = ["ANSWERS", "NAMES", "Recogniser", "load_recogniser"]

NAMES = ("whisper", "vosk")
ANSWERS = ("yes", "no", "stop", "resume")


def load_recogniser(
    name: str, sentences: Sequence[Words], model: str = "", answers: Sequence[str] = ANSWERS
) -> Recogniser:
    """A recogniser for the words of `sentences`, and for `answers`, which need not have been taught."""
    if name == "whisper":
        from linkbot.speech.whisper.recogniser import Whisper

        return Whisper(sentences, model, answers)
    if name == "vosk":
        from linkbot.speech.vosk_recogniser import Vosk

        return Vosk(sentences, model, answers)
    raise LinkbotError(f"'{name}' is not a speech recogniser; choose from {', '.join(NAMES)}.")
