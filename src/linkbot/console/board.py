"""All that the console knows of the graph, and all that it can tell it.

The node's thread writes here and the page's threads read, so values are replaced whole and never changed.
"""

import contextlib
import math
import time
from collections.abc import Iterable

import numpy as np

from linkbot.console import delays
from linkbot.console.assignment import Assignment
from linkbot.console.course import Course
from linkbot.console.puppet import Puppet
from linkbot.console.transcript import Transcript
from linkbot.console.viewpoint import VIEWS
from linkbot.dialogue.phrases import load_phrases
from linkbot.stack.graph import graph_nodes
from linkbot.stack.setup import Setup
from linkbot.storage.corpus import parse_example
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event
from linkbot.values.example import Example
from linkbot.values.health import Health, Level
from linkbot.values.part import Part
from linkbot.values.scene import Scene, SceneObject
from linkbot.values.sensing import Joints, JointTarget, Picture
from linkbot.values.words import Words, split_words

_SILENT = 3.5  # seconds after which a node counts as gone
_PARTIAL_LIFE = 2.5
_LINGER = 0.5  # seconds for which an imagined motion's last pose stays


class Board(Part):
    writes = ("utterance", "audio", "listening", "latch", "arrange", "guide")
    period = 0.04

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup.send)
        self.setup = setup
        self.simulated = setup.options.backend == "mujoco"
        self.steered = setup.options.stick != "off"
        self.nodes = graph_nodes(setup.options)
        self.transcript, self.delays = Transcript(), delays.Delays()
        self.dialogue = self.arm = self.order = Event(0, "")
        self.command: Words = ()  # the last sentence that was not about the dialogue itself
        self.command_at = -math.inf  # when it was heard, unless something else has been since
        self.pose: Floats = setup.robot.rest_pose
        self.world: Joints | None = None
        self.picture: Picture | None = None
        self.objects: tuple[SceneObject, ...] = ()
        self.arrangement = setup.options.scene
        self.lessons: tuple[Example, ...] = ()
        self.course: Course | None = None
        self.puppet: Puppet | None = None  # while the simulator's arms are limp
        self.assignment: Assignment | None = None  # in a trial
        self._imagined: JointTarget | None = None
        self.view = next(iter(VIEWS))
        self.pages = 0  # that show the robot at present
        self._partial = ("", -math.inf)
        self._health: dict[str, tuple[float, Health]] = {}
        self._read_at = math.inf
        self._answer_due = 0  # the number that the answer to the robot's question will have

    def stop(self) -> None:
        """Straight to the bridge, in case the supervisor is down."""
        self.tell("latch", "stop", self.setup.clock(), reason="You told me to.")

    def resume(self) -> None:
        self.tell("latch", "resume", self.setup.clock())

    def say(self, sentence: str) -> None:
        if load_phrases().stops(split_words(sentence)):
            self.stop()
        self.tell("utterance", "typed", self.setup.clock(), text=sentence)

    def arrange(self, names: Iterable[str]) -> None:
        """Raises LinkbotError for a table that cannot be laid."""
        scene = ",".join(names)
        self.setup.layout.arrange(scene)
        self.send("arrange", scene)

    @property
    def partial(self) -> str:
        """The words heard so far, while someone speaks."""
        text, heard_at = self._partial
        return text if time.monotonic() - heard_at < _PARTIAL_LIFE else ""

    @property
    def imagined_pose(self) -> Floats | None:
        """Where an imagined motion has got to, for as long as it plays."""
        if (imagined := self._imagined) is None:
            return None
        motion, elapsed = imagined.motion, self.setup.clock() - imagined.stamp
        if not -_LINGER <= elapsed <= motion.duration + _LINGER:
            return None
        pose = self.pose.copy()
        pose[self.setup.robot.columns(motion.joints)] = motion.at(np.array([elapsed]))[0]
        return pose

    def health(self) -> dict[str, tuple[Level, str]]:
        """By the wall clock, since a simulator's may be slow or missing."""
        states = {}
        for name, node in self.nodes.items():
            heard_at, report = self._health.get(name, (-math.inf, None))
            if report and time.monotonic() - heard_at <= _SILENT:
                states[name] = (report.level, report.message)
            elif not node.optional:
                states[name] = (Level.STALE, "It no longer answers." if report else "It has not started yet.")
        return states

    def tick(self, now: float) -> None:
        if self.puppet and (guidance := self.puppet.guidance(now)):
            self.send("guide", guidance)

    def on_events(self, event: Event, now: float) -> None:
        self.transcript.add(event)
        self.delays.follow(event)
        if event.kind == "heard":
            self._partial, phrases, words = ("", -math.inf), load_phrases(), split_words(event["text"])
            answers = self._answer_due == event.instruction
            self.command_at = -math.inf
            if not (answers or phrases.stops(words) or phrases.intent(words) or phrases.opening(words)[0]):
                self.command, self.command_at = words, now

    def on_utterance(self, utterance: Event, now: float) -> None:
        if utterance.kind == "speech":
            self.delays.pair(delays.SPEECH, utterance.stamp)

    def on_latch(self, request: Event, now: float) -> None:
        if request.kind == "stop":
            self.delays.pair(delays.STOP, request.stamp)

    def on_partial(self, text: str, now: float) -> None:
        self._partial = (text, time.monotonic())

    def on_dialogue(self, dialogue: Event, now: float) -> None:
        self.dialogue = dialogue
        if dialogue.kind in ("asking", "listening", "watching"):
            self._answer_due = dialogue.instruction + 1

    def on_arm(self, arm: Event, now: float) -> None:
        if arm.kind != "limp":
            self.puppet = None
        elif self.simulated and self.puppet is None:
            self.puppet = Puppet(self.setup.robot, self.setup.layout.table, self.pose)
        if arm.kind != "free":  # what the arms really do must never be taken for imagined
            self._imagined = None
        self.arm = arm

    def on_imagined(self, imagined: JointTarget, now: float) -> None:
        if self._is_sound(imagined.motion):
            self._imagined = imagined

    def on_instruction(self, order: Event, now: float) -> None:
        if order.kind == "perform":
            self.order = order

    def on_joint_target(self, target: JointTarget, now: float) -> None:
        self.delays.mark("target", target.instruction, target.stamp)
        course, motion = self.course, target.motion
        if not self._is_sound(motion):
            return  # the bridge refuses it, and says why
        if course is None or course.owner != target.owner:
            rank = course.rank + 1 if course and course.instruction == target.instruction else 0
            course = Course(target.owner, target.instruction, rank, self.objects, motion.joints, target.stamp)
        course.plan(target)
        self.course = course

    def on_joint_states(self, joints: Joints, now: float) -> None:
        robot = self.setup.robot
        self.delays.add(delays.TICK, joints.stamp - self._read_at)
        self._read_at = joints.stamp
        if joints.names == robot.joint_names and joints.angles.shape == self.pose.shape:
            self.pose = np.where(np.isfinite(joints.angles), joints.angles, self.pose)
        if self.course and self.arm.kind != "latched":
            self.course.measure(joints.stamp, self.pose[robot.columns(self.course.joints)])

    def on_world(self, world: Joints, now: float) -> None:
        self.world = world

    def on_image(self, picture: Picture, now: float) -> None:
        self.picture = picture

    def on_scene(self, scene: Scene, now: float) -> None:
        self.objects = scene.objects
        self.delays.add(delays.VISION, now - scene.stamp)

    def on_arrangement(self, scene: str, now: float) -> None:
        self.arrangement = scene

    def on_lessons(self, lines: str, now: float) -> None:
        with contextlib.suppress(LinkbotError):  # a list that cannot be shown must not end the run
            self.lessons = tuple(map(parse_example, lines.splitlines()))

    def on_diagnostics(self, reports: list[Health], now: float) -> None:
        for report in reports:
            namespace, _, name = report.node.rpartition("/")
            if namespace.strip("/") == self.setup.options.namespace.strip("/"):
                self._health[name] = (time.monotonic(), report)

    def _is_sound(self, motion: Motion) -> bool:
        numbers = len(motion.times) and np.isfinite(motion.times).all() and np.isfinite(motion.poses).all()
        return bool(numbers) and set(motion.joints) <= set(self.setup.robot.joint_names)
