"""PortAudio, which a machine may lack."""

from types import ModuleType

from linkbot.values.errors import LinkbotError


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise LinkbotError(
            "Sound needs the PortAudio library; install it with 'sudo apt install libportaudio2'."
        ) from error
    module: ModuleType = sounddevice
    return module
