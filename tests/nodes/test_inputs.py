"""What other people's drivers publish, into a real node in this process."""

import array

import numpy as np
import pytest
import rclpy
from rclpy.context import Context
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image
from std_msgs.msg import Int16MultiArray, UInt8MultiArray

from linkbot.nodes.client import wait_for
from linkbot.nodes.plan import discovery_environment
from linkbot.nodes.shell import PartNode
from linkbot.values.part import Part

BEST_EFFORT, RELIABLE = (
    QoSProfile(depth=1, reliability=policy)
    for policy in (ReliabilityPolicy.BEST_EFFORT, ReliabilityPolicy.RELIABLE)
)


class Echo(Part):
    def on_audio(self, samples, now):
        self.send("microphone", samples)


@pytest.fixture
def answer(monkeypatch):
    """Publishes a message to a node until that sends a value which is `wanted`, and returns the value."""
    for name, value in discovery_environment("local").items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("linkbot.stack.parts.speech_in", lambda setup: Echo(setup.send))
    sent = []
    monkeypatch.setattr(PartNode, "send", lambda node, topic, value: sent.append((topic, value)))
    rclpy.init(args=["--ros-args", "-r", "image:=/eye/raw"], signal_handler_options=SignalHandlerOptions.NO)
    theirs = Context()  # within one, a topic cannot have two types
    rclpy.init(args=[], context=theirs, signal_handler_options=SignalHandlerOptions.NO)
    driver, nodes = rclpy.create_node("driver", context=theirs), []

    def ask(name, topic, message, quality, wanted):
        nodes.append(node := PartNode(name))
        sender = driver.create_publisher(type(message), topic, quality)

        def answered():
            sender.publish(message)
            rclpy.spin_once(node, timeout_sec=0.01)
            return any(wanted(*one) for one in sent)

        wait_for(answered, "an answer")
        return next(value for topic, value in sent if wanted(topic, value))

    yield ask
    for node in (driver, *nodes):
        node.destroy_node()
    theirs.shutdown()
    rclpy.shutdown()


@pytest.mark.parametrize(
    ("encoding", "red", "quality"),
    [
        ("rgb8", [255, 0, 0], BEST_EFFORT),
        ("bgr8", [0, 0, 255], RELIABLE),
        ("bgra8", [0, 0, 255, 255], RELIABLE),
    ],
)
def test_a_red_square_on_a_remapped_topic_is_red(answer, encoding, red, quality):
    pixels = np.full((240, 320, len(red)), 128, np.uint8)
    pixels[90:150, 130:190] = red
    data = array.array("B", pixels.tobytes())
    image = Image(height=240, width=320, step=320 * len(red), encoding=encoding, data=data)
    scene = answer("vision", "/eye/raw", image, quality, lambda topic, value: topic == "scene")
    assert [thing.name for thing in scene.objects] == ["red"]


@pytest.mark.parametrize("quality", [BEST_EFFORT, RELIABLE])
def test_audio_arrives_from_either_kind_of_publisher(answer, quality):
    message = Int16MultiArray(data=[1, -2, 3])
    samples = answer("speech_in", "audio", message, quality, lambda topic, value: topic == "microphone")
    assert samples.tolist() == [1, -2, 3]


def test_audio_that_comes_as_the_bytes_of_an_mp3_is_named_with_the_fix(answer):
    message = UInt8MultiArray(data=b"ID3\x04" + bytes(400))
    (health,) = answer(
        "speech_in", "audio", message, RELIABLE, lambda topic, value: "UInt8MultiArray" in str(value)
    )
    assert "uncompressed 16-bit samples as std_msgs/Int16MultiArray" in health.message
