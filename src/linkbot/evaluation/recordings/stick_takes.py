"""Finds the takes in bags of a robot that moves while someone moves a stick along."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from linkbot.evaluation.recordings.episodes import bag_names
from linkbot.motion.cutting import Cutter
from linkbot.motion.stick.takes import take_of
from linkbot.storage.bags.files import find_bags
from linkbot.storage.bags.reader import Bag
from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import Joints
from linkbot.values.stick import FULL_WRENCH, axis_names


def read_takes(paths: Sequence[str], kind: str, topics: Mapping[str, str]) -> list[Episode]:
    """A bag names no gestures, so each goes by the joint that it moves most."""
    bags, takes = find_bags(paths), []
    for path, name in zip(bags, bag_names(bags), strict=True):
        with contextlib.closing(Bag(path, topics)) as bag:
            lesson = [target.motion for _, _, target in bag.read(["stick_take"])]
            for number, motion in enumerate(lesson or _cut(bag, "wrench" if kind == "force" else "joy"), 1):
                try:
                    take = take_of(Episode(f"{name} #{number}", (), motion))
                except LinkbotError as error:
                    bag.warn(f"A take is left out. {error}")
                else:
                    busiest = take.joints[np.ptp(take.poses, axis=0).argmax()]
                    takes.append(Episode(take.file, (busiest,), motion))
    if not takes:
        raise LinkbotError(f"In {bags[0]} the stick and the robot never move together; record them so.")
    return takes


def _cut(bag: Bag, topic: str) -> Iterator[Motion]:
    bag.require(["joint_states"], [topic])
    cutter = Cutter()
    axes: Floats | None = None
    zero: Floats | None = None
    for now, source, value in bag.read(["joint_states", topic]):
        if source == "joy":
            axes = value.axes
        elif source == "wrench":
            force = np.concatenate([value.force, value.torque]) / FULL_WRENCH
            zero = force if zero is None else zero
            axes = (force - zero).clip(-1, 1)
        elif axes is not None and len(value.names) == len(value.angles):
            both = Joints(now, (*axis_names(len(axes)), *value.names), np.concatenate([axes, value.angles]))
            yield from filter(None, [cutter.feed(both)])
    yield from filter(None, [cutter.flush()])
