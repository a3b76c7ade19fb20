"""NAO through naoqi_driver2. What the driver cannot do, such as waking, goes through libqi."""

import contextlib
import importlib
import math
import os
import time
from dataclasses import replace
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from linkbot.backends.backend import Link
from linkbot.backends.nao import Nao
from linkbot.backends.nao_care import Vitals
from linkbot.backends.nao_motors import LIMP
from linkbot.backends.naoqi_audio import FrontMicrophones
from linkbot.values.errors import LinkbotError

# Set by the launch file that starts the driver beside the bridge, since the driver is slow to come up.
DRIVER_STARTING = "LINKBOT_DRIVER_STARTING"

_DRIVER_WAIT, _STARTING_DRIVER_WAIT = 5.0, 40.0  # seconds
_FRESH = 0.2  # a driver that has been silent for longer is stuck, and would obey old commands afterwards
_OLD_DIAGNOSTICS = 3.0
_SPEECH_START, _SPEECH_POLL = 2.0, 0.05
_SPEECH_PACE = 0.1  # seconds a character
_JOINT_STATUS = "naoqi_driver_joints:"


class DriverNao(Nao):
    """The driver's topics are absolute. Its camera reaches vision by a remapping."""

    no_audio = (
        "No audio arrives on /audio, since NAO cannot connect back to its driver; "
        "set the driver's qi_listen_url to an open port of its computer."
    )

    def __init__(self, link: Link, messages: Any) -> None:
        super().__init__(link)
        node, self._messages = link.node, messages
        if node.get_namespace() == "/":
            raise LinkbotError(
                "At the root, linkbot's joint_states would be the driver's; give a --namespace."
            )
        self.writes = ("audio",) * link.listens
        self._microphones, self._audio_fault = FrontMicrophones(), ""
        self._motors: tuple[float, dict[str, float], bool] = (-math.inf, {}, False)
        self.open({})
        perishable = QoSProfile(depth=1, lifespan=Duration(seconds=_FRESH))
        self._angles = node.create_publisher(messages.JointAnglesWithSpeed, "/joint_angles", perishable)
        self._speech = node.create_publisher(String, "/speech", 10)
        node.create_subscription(JointState, "/joint_states", self._on_joints, qos_profile_sensor_data)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_status, qos_profile_sensor_data)
        node.create_subscription(messages.HeadTouch, "/head_touch", self._on_touch, 10)
        if link.listens:
            node.create_subscription(messages.AudioBuffer, "/audio", self._on_audio, qos_profile_sensor_data)
        try:
            self._wait_for_driver()
        except LinkbotError:
            self.close()
            raise

    def vitals(self, now: float) -> Vitals:
        vitals, (stamp, temperatures, stiff) = super().vitals(now), self._motors
        if now - stamp > _OLD_DIAGNOSTICS:
            return vitals
        # The driver reports once a second, so libqi may know sooner that the arms are limp.
        return replace(vitals, temperatures=temperatures, arms_stiff=stiff and vitals.arms_stiff)

    def notice(self, now: float) -> str:
        return self._audio_fault or super().notice(now)

    def speak(self, text: str, seconds: float) -> None:
        """The driver does not tell when speech ends, and the ear must know."""
        self._speech.publish(String(data=text))
        if not self._await_speech(False, _SPEECH_START):
            # The robot may be speaking all the same.
            time.sleep(max(0.0, _SPEECH_PACE * len(text) - _SPEECH_START))
        elif not self._await_speech(True, seconds):
            raise RuntimeError("its voice hangs")

    def can_send(self) -> bool:
        return self.link.clock() - self.joints[0] <= _FRESH

    def send_angles(self, angles: list[float], fraction: float) -> None:
        self._angles.publish(
            self._messages.JointAnglesWithSpeed(
                joint_names=self.names, joint_angles=angles, speed=fraction, relative=0
            )
        )

    def _await_speech(self, done: bool, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            # The key has no value until the robot first speaks.
            (state,) = self.line.session.call("ALMemory.getListData", ["ALTextToSpeech/TextDone"])
            if (state is None or bool(state)) == done:
                return True
            time.sleep(_SPEECH_POLL)
        return False

    def _wait_for_driver(self) -> None:
        node = self.link.node
        deadline = time.monotonic() + (_STARTING_DRIVER_WAIT if os.getenv(DRIVER_STARTING) else _DRIVER_WAIT)
        executor = SingleThreadedExecutor(context=node.context)
        executor.add_node(node)
        try:
            while not (self.can_send() and self._angles.get_subscription_count()):
                if time.monotonic() > deadline:
                    raise LinkbotError(
                        "No naoqi_driver sends NAO's joints on /joint_states; start it in this ROS_DOMAIN_ID "
                        "or use the launch file, and add --discovery subnet if it runs on another computer."
                    )
                executor.spin_once(timeout_sec=0.05)
        finally:
            executor.remove_node(node)
        if self._angles.get_subscription_count() > 1 and node.count_publishers("/joint_states") > 1:
            raise LinkbotError(
                "Several drivers would obey /joint_angles at once; give each robot its own ROS_DOMAIN_ID."
            )
        self.heard_at = self.link.clock()

    def _on_joints(self, message: JointState) -> None:
        angles = dict(zip(message.name, message.position, strict=False))
        # By arrival, since the driver's computer may keep another time.
        with contextlib.suppress(KeyError):  # another robot's
            self.joints = (self.link.clock(), np.array([angles[name] for name in self.names]))

    def _on_status(self, message: DiagnosticArray) -> None:
        joints = {
            status.name.removeprefix(_JOINT_STATUS): {pair.key: pair.value for pair in status.values}
            for status in message.status
            if status.name.startswith(_JOINT_STATUS) and status.name != _JOINT_STATUS + "Status"
        }
        with contextlib.suppress(KeyError, ValueError):  # another node's report
            # This is the stiffness applied, which NAOqi lowers for single joints that bear no load.
            stiff = max(float(joints[name]["Stiffness"]) for name in self.arms) > LIMP
            temperatures = {name: float(values["Temperature"]) for name, values in joints.items()}
            self._motors = (self.link.clock(), temperatures, stiff)

    def _on_touch(self, message: Any) -> None:
        # The driver's numbers for the pads are not the message's constants, so any pad counts.
        self.feel(message.button, bool(message.state))

    def _on_audio(self, message: Any) -> None:
        self.heard_at = self.link.clock()
        try:
            samples = self._microphones.convert(message.frequency, list(message.channel_map), message.data)
        except LinkbotError as error:
            self._audio_fault = str(error)
            return
        self._audio_fault = ""
        self.link.send("audio", samples)


def connect(link: Link) -> DriverNao:
    try:
        messages = importlib.import_module("naoqi_bridge_msgs.msg")
    except ImportError as error:
        raise LinkbotError(
            "The package naoqi_bridge_msgs is missing; source the ROS workspace that holds naoqi_driver, "
            "or use --backend qi."
        ) from error
    return DriverNao(link, messages)
