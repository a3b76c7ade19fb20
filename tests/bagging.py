"""Bags as `ros2 bag record` makes them of a robot's own topics, written by the `rosbags` library."""

import numpy as np
from click.testing import CliRunner
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from linkbot.body.bells import bell_motion
from linkbot.body.description import load_robot
from linkbot.cli import main
from linkbot.storage.bags.types import typestore

START = 1.7e9
NAO = load_robot("nao")


def linkbot(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def message(kind, *fields):
    return typestore().types[kind.replace("/", "/msg/")](*fields)


def header(stamp):
    return message(
        "std_msgs/Header", message("builtin_interfaces/Time", int(stamp), int(stamp % 1 * 1e9)), ""
    )


def text(words):
    return message("std_msgs/String", words)


def joints(stamp, names, angles):
    none = np.zeros(0)
    return message("sensor_msgs/JointState", header(stamp), list(names), np.array(angles, float), none, none)


def write_bag(folder, entries, storage="MCAP", compression="NONE"):
    """Each entry is seconds, a topic and a message."""
    writer = Writer(folder, version=9, storage_plugin=StoragePlugin[storage])
    if compression != "NONE":
        writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with writer:
        links = {}
        for at, topic, content in sorted(entries, key=lambda entry: entry[0]):
            kind = content.__msgtype__
            links[topic] = links.get(topic) or writer.add_connection(topic, kind, typestore=typestore())
            writer.write(links[topic], int((START + at) * 1e9), typestore().serialize_cdr(content, kind))
    return folder


def session(sentences, heard="/heard", pause=2.0, noise=0.002):
    """NAO, with legs, makes the bell task's motion after each sentence, such as "hit left fast"."""
    entries, now, random = [], 0.0, np.random.default_rng(0)
    for sentence in sentences:
        motion = bell_motion(*sentence.split())
        entries.append((now + pause - 0.5, heard, text(sentence)))
        times = np.arange(0, pause + motion.duration, 0.02)
        poses = np.tile(NAO.rest_pose, (len(times), 1))
        poses[:, NAO.columns(motion.joints)] = motion.at(times - pause)
        for at, pose in zip(now + times, poses + random.normal(0, noise, poses.shape), strict=True):
            entries.append(
                (at, "/joint_states", joints(START + at, ["LKneePitch", *NAO.joint_names], [2, *pose]))
            )
        now += times[-1] + 0.02
    return entries
