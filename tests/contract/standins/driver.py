"""The stand-in NAO behind the topics of naoqi_driver2, on real DDS."""

import array
import math
import threading
import time

import numpy as np
import rclpy
import soxr
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from naoqi_bridge_msgs.msg import AudioBuffer, HeadTouch, JointAnglesWithSpeed
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import String

from contract.standins.body import NAO, every
from contract.standins.nao import StandInNao
from linkbot.messages import encode
from linkbot.speech.audio import RATE
from linkbot.values.sensing import Joints, Picture

_OTHERS = ("LHand", "LHipYawPitch", "LKneePitch", "RKneePitch", "RHand")


class StandInDriver(StandInNao):
    """While the link to the robot is cut, the driver is stuck: it sends nothing, and its queues fill."""

    def __init__(self, layout, scene):
        rclpy.init()
        self._node = node = rclpy.create_node("naoqi_driver")
        kinds = {"joint_states": JointState, "camera/bottom/image_raw": Image, "audio": AudioBuffer}
        kinds |= {"head_touch": HeadTouch, "diagnostics": DiagnosticArray}
        self._topics = {name: node.create_publisher(kind, f"/{name}", 10) for name, kind in kinds.items()}
        self._upsampler = soxr.ResampleStream(RATE, 48000, 1, dtype="int16", quality="LQ")
        self.relative, self.driving = [], True
        super().__init__(layout, scene)
        node.create_subscription(JointAnglesWithSpeed, "/joint_angles", self._on_angles, 10)
        node.create_subscription(String, "/speech", self._on_speech, 10)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)
        threading.Thread(target=self._spin, daemon=True).start()
        every(0.02, self._send_joints)
        every(0.2, self._send_picture)
        every(1.0, self._send_diagnostics)

    def reset(self):
        super().reset()
        self.driving = True

    def lose_reliability(self):
        """As behind a relay that republishes the audio."""
        self._topics["audio"] = self._node.create_publisher(AudioBuffer, "/audio", qos_profile_sensor_data)

    def touch(self, pad, pressed):
        self._publish("head_touch", HeadTouch(button=pad, state=int(pressed)))

    def deliver(self, samples):
        """As on a V5 or V6: the rear pair comes first, and hears only the fan."""
        front = self._upsampler.resample_chunk(samples)
        fan = self._noise.normal(0, 4000, len(front)).astype(np.int16)
        data = array.array("h", np.column_stack([fan, fan, front, front]).tobytes())
        self._publish("audio", AudioBuffer(frequency=48000, channel_map=[3, 5, 0, 2], data=data))

    def _publish(self, topic, message):
        if self.driving and self.wire.open.is_set():
            self._topics[topic].publish(message)

    def _spin(self):
        while self.wire.open.wait():
            self._executor.spin_once(timeout_sec=0.05)

    def _on_angles(self, message):
        self.relative.append(message.relative)
        self.services["ALMotion"].setAngles(message.joint_names, list(message.joint_angles), message.speed)

    def _on_speech(self, message):
        threading.Thread(target=self.services["ALTextToSpeech"].say, args=(message.data,)).start()

    def _send_joints(self):
        """In another order than linkbot's, and with joints that it does not know."""
        names, angles = (
            (*_OTHERS, *NAO.joint_names[::-1]),
            np.r_[np.zeros(len(_OTHERS)), self.body.pose[::-1]],
        )
        message = encode.joints(Joints(time.time(), names, angles))
        message.velocity = message.effort = [math.nan] * len(names)
        self._publish("joint_states", message)

    def _send_picture(self):
        if self._topics["camera/bottom/image_raw"].get_subscription_count():
            self._publish(
                "camera/bottom/image_raw", encode.picture(Picture(time.time(), self.body.picture()))
            )

    def _send_diagnostics(self):
        names = [*NAO.joint_names, *_OTHERS]
        report = {
            name: {"Temperature": self.sense(f"{name}/Temperature"), "Stiffness": stiffness}
            for name, stiffness in zip(names, self.services["ALMotion"].getStiffnesses(names), strict=True)
        }
        report["Status"] = {"Highest Temperature": max(joint["Temperature"] for joint in report.values())}
        status = [
            DiagnosticStatus(
                name=f"naoqi_driver_joints:{name}",
                values=[KeyValue(key=key, value=f"{value:g}") for key, value in values.items()],
            )
            for name, values in report.items()
        ]
        self._publish("diagnostics", DiagnosticArray(status=status))
