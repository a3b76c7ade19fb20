"""The options of a replay, for `linkbot replay` and the launch file. Quick to import."""

from typing import Annotated, get_args, get_type_hints

import msgspec

from linkbot.stack.options import Option

TOPIC_HELP = "The bag's name for one of our topics, as heard=/asr/text; audio= leaves one out."


class Job(msgspec.Struct, frozen=True):
    """Whatever is empty stays as it was recorded. There is no backend to choose: it is the simulator."""

    bag: str
    model: Annotated[tuple[str, ...], "A model file to use in place of the recorded ones."] = ()
    against: Annotated[tuple[str, ...], "A model to compare with; only what it gets right can regress."] = ()
    expect: Annotated[str, "Score against this CSV file of expected results, and not the recording."] = ""
    report: Annotated[str, "Write an HTML report to this file."] = ""
    json: Annotated[bool, "Print one JSON object, with every instruction."] = False
    topic: Annotated[tuple[str, ...], TOPIC_HELP] = ()
    profile: Annotated[str, "Start from a copy of this profile, and not from the recorded lessons."] = ""
    core: Annotated[str, "The language core: mtrnn or esn."] = ""
    robot: Annotated[str, "nao or icub, for a bag that does not tell."] = ""
    scene: Annotated[str, "The simulator's objects, for a bag with neither images nor objects."] = ""
    speech: Annotated[str, "The recogniser: whisper, vosk, or off to use the recorded sentences."] = ""
    speech_model: Annotated[str, "The recogniser's model: a size, a name or a folder."] = ""


def replay_arguments() -> list[Option]:
    hints, defaults = get_type_hints(Job, include_extras=True), Job("")
    return [
        Option(name, get_args(hint)[1], getattr(defaults, name), ())
        for name, hint in hints.items()
        if name != "bag"
    ]
