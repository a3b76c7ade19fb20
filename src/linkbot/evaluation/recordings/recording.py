"""A bag as a run of the robot: how it was set up, what it was told, and what it sensed."""

import itertools
import tempfile
import time
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np

from linkbot.backends.naoqi_audio import FrontMicrophones
from linkbot.body.description import load_robot
from linkbot.evaluation.recordings.track import Track
from linkbot.evaluation.recordings.trials import Trial, Trials
from linkbot.stack.options import Options, make_options
from linkbot.stack.setup import Setup
from linkbot.stack.snapshot import profile_files, read_manifest, restore_snapshot
from linkbot.storage.bags.reader import Bag, Timed, Warn, print_warning
from linkbot.values.event import Event
from linkbot.values.scene import Scene
from linkbot.values.words import split_words

_TALK = ("events", "utterance", "heard", "dialogue", "arm", "latch", "speaking", "listening", "demonstration")
_IMAGE_GAP = 0.17  # seconds: five looks a second, as many as the simulator's camera gives
_FIRST_READINGS = 100  # in which every joint has shown itself


class Recording:
    """`changes` are options that replace the recorded ones. A `profile` among them is only ever read."""

    def __init__(
        self,
        path: Path,
        topics: Mapping[str, str] | None = None,
        changes: Mapping[str, Any] | None = None,
        warn: Warn = print_warning,
    ) -> None:
        self.bag, self._changes = Bag(path, topics, warn), dict(changes or {})
        self._scratch = tempfile.TemporaryDirectory(prefix="linkbot-")
        self.manifest = read_manifest(self.bag.attachments, path)
        # Sentences from a topic that the user names are not the ones that the events tell of.
        self.has_events = "events" in self.bag and not (topics or {}).get("heard")
        self.track = Track(())
        self.scenes: list[tuple[float, Scene]] = []
        self.looks: list[float] = []  # the seconds that vision took for each image

    @property
    def real(self) -> bool:
        """Whether this may have been a real robot."""
        return self.manifest is None or self.manifest.real

    @cached_property
    def robot(self) -> str:
        """Empty for one that linkbot has no description of."""
        if named := self._changes.get("robot") or (self.manifest and self.manifest.settings.get("robot")):
            return str(named)
        known = get_args(get_type_hints(Options)["robot"])
        return next((name for name in known if set(_arms(name)) & set(self._reported)), "")

    @cached_property
    def joints(self) -> tuple[str, ...]:
        """The arms' joints, as in teaching by hand; for an unknown robot, all."""
        arms = [name for name in _arms(self.robot) if name in self._reported] if self.robot else []
        return tuple(arms or self._reported)

    @property
    def sees(self) -> bool:
        return "scene" in self.bag or "image" in self.bag

    @cached_property
    def setup(self) -> Setup:
        return Setup(make_options(self.fresh_options()))

    def fresh_options(self) -> dict[str, Any]:
        """The recorded settings, on a new copy of the profile as it was when the recording began."""
        changes, files = {"robot": self.robot or "nao"} | self._changes, self.bag.attachments
        if "profile" in changes or self.manifest is None:
            own = Setup(
                make_options({name: changes[name] for name in ("robot", "profile") if name in changes})
            )
            models = {name: content for name, content in files.items() if name.startswith("models/")}
            files = models | profile_files(own)
        changes.pop("profile", None)
        return (
            restore_snapshot(files, self.manifest, Path(tempfile.mkdtemp(dir=self._scratch.name))) | changes
        )

    @cached_property
    def talk(self) -> list[Timed]:
        """The messages of the dialogue and of the arms' state, without those that only repeat the last."""
        talk: list[Timed] = []
        arm = None
        for at, topic, value in self.bag.read(_TALK if self.has_events else ["heard"]):
            if topic != "arm" or arm != (arm := value.kind):
                talk.append((at, topic, value))
        return talk

    @cached_property
    def trials(self) -> list[Trial]:
        if not self.has_events:
            sentences = ((at, text) for at, _, text in self.talk if split_words(text))
            return [Trial(number, text.strip(), at) for number, (at, text) in enumerate(sentences, 1)]
        trials = Trials()
        # An event can overtake its cause on the way to the recorder.
        for at, topic, value in sorted(self.talk, key=lambda one: one[0] + 0.2 * (one[1] == "events")):
            if topic == "events":
                trials.note(value, at)
            elif topic in ("utterance", "heard"):
                trials.note_input(
                    value if topic == "utterance" else Event(at, "typed", fields={"text": value})
                )
        return trials

    def senses(self, audio: bool = False, sight: bool = True) -> Iterator[Timed]:
        """Joints, scenes and sound. Images become scenes on the way, and `track` and `scenes` fill up."""
        self.track, self.scenes, self.looks = Track(self.joints), [], []
        eye = "image" if "image" in self.bag else "scene"
        topics = ["joint_states", *[eye] * sight, *["audio"] * audio]
        seen: list[Scene] = []
        watcher, microphones = None, FrontMicrophones()
        if "image" in topics:
            from linkbot.vision.watcher import Watcher

            watcher = Watcher(lambda topic, scene: seen.append(scene), self.setup.robot, self.setup.layout)
        for at, topic, value in self.bag.read(topics, {"image": _IMAGE_GAP}):
            if watcher and topic in ("image", "joint_states"):
                began = time.perf_counter()
                watcher.receive(topic, value, at)
                if seen:
                    topic, value = "scene", seen.pop()
                    self.looks.append(time.perf_counter() - began)
            if topic == "audio" and not isinstance(value, np.ndarray):
                value = microphones.convert(value.frequency, list(value.channel_map), value.data)
            elif topic == "joint_states":
                self.track.add(value, at)
            elif topic == "scene":
                self.scenes.append((at, value))
            yield at, topic, value

    def close(self) -> None:
        self.bag.close()
        self._scratch.cleanup()

    @cached_property
    def _reported(self) -> tuple[str, ...]:
        first = itertools.islice(self.bag.read(["joint_states"]), _FIRST_READINGS)
        whole = (joints for _, _, joints in first if len(joints.names) == len(joints.angles))
        return tuple(dict.fromkeys(name for joints in whole for name in joints.names))


def _arms(robot: str) -> list[str]:
    return list(load_robot(robot).arm_joints)
