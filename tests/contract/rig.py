"""A real bridge process on a peer, with the test in the place of the language core."""

import contextlib
import itertools
import subprocess
import sys
import time

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from linkbot.messages import decode
from linkbot.nodes.client import Client, Stack, wait_for
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import JointTarget

LINKBOT = [sys.executable, "-m", "linkbot"]
SPEED = 0.5  # radians a second
_owners = itertools.count()


def arguments(peer, address=None):
    return ["--backend", peer.backend, "--robot", peer.robot, "--address", address or peer.address]


def linkbot(*words):
    return subprocess.run(
        [*LINKBOT, *words], capture_output=True, text=True, timeout=120, stdin=subprocess.DEVNULL
    )


class Rig:
    def __init__(self, peer):
        self.peer, self.robot = peer, peer.description
        self.client = client = Client()
        self.events = client.events
        self.states, self.arm = client.watch("joint_states"), client.watch("arm")
        self.sent = client.watch("joint_commands")
        self.stack = Stack([*LINKBOT, "run", *arguments(peer), "--headless", "--nodes", peer.nodes])
        try:
            self.wait(lambda: self.states and self.arm, "the bridge", 90)
            self._join()
        except BaseException:
            self.close()
            raise

    def _join(self):
        """The first message on a topic waits for its reader, which would make a real target old."""
        nothing = Motion(self.robot.joint_names, np.zeros(1), self.states[-1].angles[None])
        self.client.call("stop")
        self.client.send("joint_target", JointTarget(0.0, 0, "test/declined", nothing, True))
        self.wait(lambda: any(arm["declined"] for arm in self.arm), "the bridge to decline")

    def close(self):
        """A latched robot does not take the time to park."""
        if self.arm and self.stack.process.poll() is None:
            with contextlib.suppress(LinkbotError):
                self.client.call("stop")
        self.client.close()
        return self.stack.interrupt()

    def wait(self, condition, what, seconds=30):
        def running():
            assert self.stack.process.poll() is None, "".join(self.stack.lines)
            return condition()

        try:
            wait_for(running, what, seconds)
        except Exception as error:
            raise AssertionError(f"{error}\n{self.arm[-1:]}\n{''.join(self.stack.lines)}") from error

    def pause(self, seconds):
        """By the robot's clock, which a simulator may run slowly."""
        end = self.now + seconds
        self.wait(lambda: self.now >= end, "time to pass")

    @property
    def now(self):
        return max(self.states[-1].stamp, self.arm[-1].stamp) if self.peer.can("sim_time") else time.time()

    @property
    def state(self):
        return self.arm[-1].kind

    @property
    def pose(self):
        """As true as the peer can tell it."""
        return self.peer.joints() if self.peer.can("joints") else self.states[-1].angles

    @property
    def raised(self):
        """The rest pose with one shoulder 0.5 rad higher, which is clear of the table on either robot."""
        pose = self.robot.rest_pose
        pose[self.robot.columns(self.robot.arms["left"].joints[:1])] -= 0.5
        return pose

    def near(self, pose):
        return np.abs(self.pose - pose).max() <= self.peer.tolerance

    def resume(self):
        def free():
            if self.state in ("latched", "limp"):
                self.client.call("resume")
                time.sleep(0.1)
            return self.state == "free"

        self.wait(free, "the arms to be free", 60)
        self.pause(0.1)  # a target stamped before that moment would be declined

    def move(self, goal, until=lambda: False, speed=SPEED):
        """Stream a straight motion as the core does. True if it arrived; false if latched, or at `until`."""
        start, owner = self.states[-1].angles, f"test/{next(_owners)}"
        seconds = max(0.3, np.abs(goal - start).max() / speed)
        whole = Motion(self.robot.joint_names, np.array([0, seconds]), np.array([start, goal]))
        began, sent = None, -np.inf

        def stream():
            nonlocal began, sent
            if (now := self.now) - sent >= 0.1:
                began, sent = began or now, now
                times = np.unique([min(now - began, seconds), seconds])
                stretch = Motion(whole.joints, times - times[0], whole.at(times))
                self.client.send("joint_target", JointTarget(now, 1, owner, stretch, True))
            return self.arm[-1]["arrived"] == owner or self.state == "latched" or until()

        self.wait(stream, "the motion to end", 60)
        return self.arm[-1]["arrived"] == owner

    def go_to_rest(self):
        self.resume()
        rest, way = self.robot.rest_pose, self.robot.parking_poses() if self.robot.parking else []
        # Hanging arms would meet the table on the straight way up.
        hanging = len(way) and np.abs(self.pose - way[-1]).max() < 0.2
        for pose in [*way[-2::-1], rest] if hanging else [] if self.near(rest) else [rest]:
            assert self.move(pose, speed=1.5 if hanging else 1.0), self.arm[-1]
            self.wait(lambda pose=pose: self.near(pose), "the way to rest")

    def pictures(self):
        """A list that grows, from wherever the backend's remapping has them."""
        pictures, topic = [], self.peer.kind().remap.get("image", "image")
        self.client.node.create_subscription(
            Image, topic, lambda image: pictures.append(decode.picture(image)), qos_profile_sensor_data
        )
        return pictures

    def has_left_rest(self):
        return np.abs(self.states[-1].angles - self.robot.rest_pose).max() > 0.1

    def stays_still(self, seconds=0.6):
        before = self.pose
        time.sleep(seconds)
        return self.near(before)
