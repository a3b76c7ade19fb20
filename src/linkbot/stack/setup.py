"""What the options come to: the robot, its table and the user's profile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from linkbot.backends.backend import Link
from linkbot.body.description import Robot, load_robot
from linkbot.body.layout import Layout, load_layout
from linkbot.stack.graph import has_display
from linkbot.stack.options import BackendKind, Options, backend_kind
from linkbot.storage.calibration import Calibration, calibration_file, load_calibration
from linkbot.storage.profile import Profile
from linkbot.values.part import Send
from linkbot.values.scene import SceneObject


@dataclass(frozen=True)
class Setup:
    options: Options
    send: Send = lambda topic, value: None
    clock: Callable[[], float] = lambda: 0.0
    node: Any = None  # the rclpy node, outside lockstep

    @cached_property
    def kind(self) -> BackendKind:
        return backend_kind(self.options)

    @cached_property
    def profile(self) -> Profile:
        return Profile(self.options.profile, self.options.profiles)

    @property
    def calibration_file(self) -> Path:
        return calibration_file(self.profile.folder, self.options.robot)

    @cached_property
    def calibration(self) -> Calibration | None:
        """A simulator lays its table out as calibrated, so that a lab can try its own table first."""
        return load_calibration(self.calibration_file)

    @cached_property
    def robot(self) -> Robot:
        robot = load_robot(self.options.robot)
        return self.calibration.fitted(robot) if self.calibration else robot

    @cached_property
    def layout(self) -> Layout:
        return self.calibration.layout if self.calibration else load_layout(self.robot.scene)

    @cached_property
    def objects(self) -> tuple[SceneObject, ...]:
        """What a simulator starts with."""
        return self.layout.arrange(self.options.scene)

    @property
    def link(self) -> Link:
        options = self.options
        return Link(
            self.robot,
            self.layout,
            self.objects,
            options.address,
            self.send,
            self.clock,
            self.node,
            window=has_display() and not options.headless,
            listens=options.speech != "off" and not (options.wav or options.microphone),
        )
