"""Finds the episodes in a continuous recording: each motion, with its sentence and its scene."""

import bisect
import contextlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from linkbot.dialogue.phrases import load_phrases
from linkbot.evaluation.recordings.recording import Recording
from linkbot.evaluation.recordings.trials import Trial
from linkbot.motion.cutting import Cutter
from linkbot.storage.bags.files import find_bags
from linkbot.storage.bags.reader import Warn, print_warning
from linkbot.values.episode import Episode, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.scene import hue_features
from linkbot.values.words import Words, split_words

LONGEST_WAIT = 30.0  # seconds from a sentence to the motion that it names
_OWN_NAME = 1.0


def read_episodes(
    paths: Iterable[str | Path], topics: Mapping[str, str] | None = None, warn: Warn = print_warning
) -> list[Episode]:
    """From bags, or folders of bags. `topics` gives the bag's name for any of ours."""
    bags, episodes = find_bags(paths), []
    for bag, name in zip(bags, bag_names(bags), strict=True):
        with contextlib.closing(Recording(bag, topics, warn=warn)) as recording:
            found = episodes_of(recording, name)
        if not found and len(bags) > 1:
            warn(f"{bag} holds no episode.")
        episodes += found
    if not episodes:
        raise LinkbotError(
            f"No sentence in {bags[0]} is followed by a whole motion; record each sentence before its motion."
        )
    return episodes


def bag_names(bags: Sequence[Path]) -> list[str]:
    """Each bag's own name, with as many of its folders as tell it from the others."""
    paths = [bag.resolve() for bag in bags]
    for depth in range(1, max(len(path.parts) for path in paths) + 1):
        names = ["/".join(path.parts[-depth:]) for path in paths]
        if max(Counter(names).values()) == 1:
            break
    return names


def episodes_of(recording: Recording, name: str) -> list[Episode]:
    recording.bag.require(["joint_states"], ["heard", "events"])
    if recording.robot and not recording.sees:
        recording.bag.mention_unused("image")
    deque(recording.senses(sight=bool(recording.robot)), maxlen=0)
    find_motions(recording)
    # The words that reached the core: "hit red fast" for "please hit the red bell quickly".
    performed = [
        (
            trial.moved_at or 0,
            split_words(trial.meaning or ("" if recording.has_events else trial.words)),
            trial.motion,
        )
        for trial in recording.trials
        if trial.motion
    ]
    performed = [entry for entry in performed if entry[1]]
    found = sorted([*performed, *_shown_by_hand(recording)], key=lambda entry: entry[0])
    # Motions shown by hand are learned without a scene, so a bag of those alone gives none either.
    return [
        Episode(
            f"{name.replace('/', '-')}-{number:04d}",
            words,
            motion,
            _features(recording, at) if performed else {},
        )
        for number, (at, words, motion) in enumerate(found, 1)
    ]


def find_motions(recording: Recording) -> None:
    """Give each trial its motion, once the recording's senses have been read."""
    if recording.has_events:
        for trial in recording.trials:
            trial.motion = recording.track.between(*trial.span) if trial.response == "done" else None
        return
    trials, cuts = recording.trials, list(_cuts(recording))
    times = [trial.heard_at for trial in trials]
    for trial in trials:
        trial.motion = None
    for began, ended, motion in cuts:
        last = bisect.bisect_right(times, began) - 1
        before = trials[last:][:1] if last >= 0 and began - times[last] <= LONGEST_WAIT else []
        during = trials[last + 1 : bisect.bisect_right(times, ended)]
        if named := next((one for one in [*before, *during] if _free(one)), None):
            named.motion, named.moved_at, named.ended_at = motion, began, ended
    if nameless := len(cuts) - sum(bool(trial.motion) for trial in trials):
        recording.bag.warn(
            f"{nameless} of the {len(cuts)} motions in {recording.bag.path} follow no sentence, "
            "and are left out."
        )


def _free(trial: Trial) -> bool:
    return trial.motion is None and not load_phrases().stops(split_words(trial.words))


def _cuts(recording: Recording) -> Iterator[tuple[float, float, Motion]]:
    """Each motion, with the times at which it was first and last seen to move."""
    cutter, began, at, spoken_at = Cutter(), 0.0, 0.0, 0.0
    sentences = deque(trial.heard_at for trial in recording.trials)
    for at, joints in recording.track.readings():
        stirring = cutter.moving
        while sentences and sentences[0] <= at:
            spoken_at = sentences.popleft()
        # A sentence early in a motion may be its own name; a later one announces the next.
        if motion := cutter.feed(joints) or (
            cutter.hurry() if stirring and spoken_at > began + _OWN_NAME else None
        ):
            yield began, at - cutter.still_for, motion
        elif cutter.moving and not stirring:
            began = at
    if cutter.moving and (motion := cutter.hurry()):
        yield began, at - cutter.still_for, motion
    elif cutter.moving:
        recording.bag.warn(f"{recording.bag.path} ends in the middle of a motion, which is left out.")


def _shown_by_hand(recording: Recording) -> Iterator[tuple[float, Words, Motion]]:
    """The demonstrations that the robot asked about, and was told to keep."""
    name, shown, offered = "", None, None
    for at, topic, value in recording.talk:
        if topic == "demonstration":
            shown = (at, value.motion)
        elif topic == "dialogue":
            name = value["showing"] or name
            if value.kind == "confirming" and value["showing"]:
                offered = offered or shown
            elif offered and value.kind == "holding":
                offered = None
        elif topic == "events" and value.kind == "heard" and offered:
            intent = load_phrases().intent(split_words(value["text"]))
            if intent == "agree":
                yield offered[0], split_words(name), offered[1]
            offered = None if intent else offered


def _features(recording: Recording, at: float) -> dict[str, float]:
    """Of the last scene before the arms could hide it."""
    if not recording.scenes:
        return {}
    last = max(0, bisect.bisect_right(recording.scenes, at, key=lambda seen: seen[0]) - 1)
    return hue_features(dict.fromkeys(recording.setup.layout.places) | recording.scenes[last][1].hues())
