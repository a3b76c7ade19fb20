import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Image

from linkbot.messages import decode, encode
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.scene import Scene, SceneObject
from linkbot.values.sensing import JointTarget

RGB = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)


def over_the_wire(codec, value):
    message = getattr(encode, codec)(value)
    return getattr(decode, codec)(deserialize_message(serialize_message(message), type(message)))


def image(encoding, channels, padding=0):
    pixels = np.dstack([RGB, np.full((5, 7), 255, np.uint8)])[..., channels].reshape(5, -1)
    rows = np.pad(pixels, ((0, 0), (0, padding)))
    return Image(
        height=5, width=7, step=rows.shape[1], encoding=encoding, data=array.array("B", rows.tobytes())
    )


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(
    ("encoding", "channels"),
    [("rgb8", [0, 1, 2]), ("bgr8", [2, 1, 0]), ("bgra8", [2, 1, 0, 3]), ("rgba8", [0, 1, 2, 3])],
)
def test_every_encoding_and_stride_gives_the_same_picture(encoding, channels, padding):
    assert np.array_equal(decode.picture(image(encoding, channels, padding)).rgb, RGB)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"encoding": "yuv422"}, "rgb8"), ({"step": 99}, "fewer bytes"), ({"width": 0}, "each side")],
)
def test_a_bad_image_is_named(change, cause):
    message = image("rgb8", [0, 1, 2])
    for name, value in change.items():
        setattr(message, name, value)
    with pytest.raises(LinkbotError, match=cause):
        decode.picture(message)


@given(st.text(), st.sampled_from([None, {}, {"red": (0.5, -0.25, 0.0)}]))
def test_events_keep_their_text_and_objects(text, objects):
    back = over_the_wire("event", Event(1.5, "heard", 3, {"text": text}, objects))
    assert back == Event(1.5, "heard", 3, {"text": text.replace("\0", " ")}, objects)


@pytest.mark.parametrize("final", [True, False])
def test_joint_targets(final):
    motion = Motion(("a", "b"), np.array([0, 0.24]), np.array([[0.1, 0.2], [0.3, 0.4]]))
    back = over_the_wire("joint_target", JointTarget(1_800_000_000.25, 7, "core/x", motion, final))
    assert (back.stamp, back.instruction, back.owner, back.final) == (1_800_000_000.25, 7, "core/x", final)
    assert back.motion.times == pytest.approx(motion.times)
    assert np.array_equal(back.motion.poses, motion.poses)


def test_scenes():
    assert over_the_wire("scene", Scene(2, ())) == Scene(2, ())
    (thing,) = over_the_wire(
        "scene", Scene(2, (SceneObject("red_left", "red", 355.0, (1, 2, 3), "left"),))
    ).objects
    assert thing == SceneObject("red_left", "red", pytest.approx(355, abs=0.01), (1, 2, 3), "left")
