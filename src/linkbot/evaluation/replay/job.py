"""Opens the bag of a replay, and sets up the stack that plays it."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.replay.request import Job
from linkbot.stack.options import Options, make_options
from linkbot.storage.bags.files import find_bags
from linkbot.storage.bags.reader import Warn, parse_topics, print_warning
from linkbot.values.errors import LinkbotError

_JOB_FILE = "job.json"
_CHANGES = ("model", "core", "robot", "scene", "profile", "speech", "speech_model")


def open_recording(job: Job, warn: Warn = print_warning) -> Recording:
    bag, *others = find_bags([job.bag])
    if others:
        raise LinkbotError(f"{job.bag} holds {1 + len(others)} bags; replay one at a time, such as {bag}.")
    changes = {name: value for name in _CHANGES if (value := getattr(job, name))}
    topics = parse_topics(job.topic) | ({"audio": ""} if job.speech == "off" else {})
    recording = Recording(bag, topics, changes, warn)
    recording.bag.require(["heard", "audio", "events"])
    if not recording.trials and "audio" not in recording.bag:
        raise LinkbotError(f"{bag} holds no instruction; replay a run in which someone spoke or typed.")
    if not recording.sees:
        recording.bag.mention_unused("image")
    return recording


def replay_options(recording: Recording, models: Sequence[str] = ()) -> Options:
    """A simulated robot in a namespace of its own, with a copy of the profile that is thrown away."""
    values: dict[str, Any] = recording.fresh_options() | ({"model": models} if models else {})
    if "audio" not in recording.bag:
        values["speech"] = "off"
    elif values["speech"] == "off":
        del values["speech"]
    return make_options(
        values
        | {
            "replay": str(recording.bag.path),
            "namespace": f"linkbot_replay_{uuid.uuid4().hex[:12]}",
            "use_sim_time": True,
            "headless": True,
            "without": ("terminal", "speech_out", *("vision", "sim_camera") * recording.sees),
        }
    )


def hand_over(job: Job, recording: Recording) -> Options:
    """The options of a live graph, whose player finds the job beside the profile."""
    options = replay_options(recording)
    (Path(options.profiles) / _JOB_FILE).write_bytes(msgspec.json.encode(job))
    return options


def take_over(options: Options) -> Job:
    return msgspec.json.decode((Path(options.profiles) / _JOB_FILE).read_bytes(), type=Job)
