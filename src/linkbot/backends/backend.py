"""What the bridge needs from a robot or a simulator."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.speech.mouth import Speaker
from linkbot.values.episode import Floats
from linkbot.values.part import Send
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Joints


@dataclass(frozen=True)
class Link:
    """What a backend's `connect` is given. That raises LinkbotError within seconds if no robot is there."""

    robot: Robot
    layout: Layout
    objects: tuple[SceneObject, ...]  # for a simulator to put on the table
    address: str = ""
    send: Send = lambda topic, value: None  # for the topics in `Backend.writes`, from any thread
    clock: Callable[[], float] = lambda: 0.0
    node: Any = None  # the bridge's rclpy node, for a backend that speaks ROS
    window: bool = False  # a simulator may open its own
    listens: bool = True  # the robot's microphones are wanted on `audio`


@dataclass(frozen=True, eq=False)
class Reading:
    stamp: float  # when the robot last reported; it grows old while the link is down
    pose: Floats  # measured; every joint, in the order of the robot's description
    touched: tuple[str, ...] = ()  # what the robot began to touch since the last reading
    world: Joints | None = None  # the built-in simulator's whole state, for the processes that draw it
    engaged: bool = True  # the motors are stiff and take commands
    halt: str = ""  # why the arms must not move at present: a touch on the head, a tilt, a lost link
    tired: str = ""  # why they should be parked: heat, a low battery


class Backend:
    """No method but `close` may wait for the robot: the bridge calls them between two of its 20 ms ticks.

    Reasons are sentences that the robot says aloud, so none holds the word "stop".
    """

    writes: tuple[str, ...] = ()  # of `image`, `depth`, `left_wrench`, `right_wrench`, `audio` and `clock`
    voice: Speaker | None = None
    can_relax = False
    greeting = "I start held still, for your safety."  # why real hardware is latched at first
    ranges: tuple[Floats, Floats] | None = None  # the device's own joint limits, which narrow the guard's

    def read(self, now: float) -> Reading:
        raise NotImplementedError

    def command(self, pose: Floats) -> None:
        """Be at this pose by the next tick. Called at each tick of a motion."""
        raise NotImplementedError

    def hold(self, pose: Floats) -> None:
        """Stay at this pose, and give up any `engage` that is under way."""
        self.command(pose)

    def engage(self) -> None:
        """Begin to wake, and to stiffen from the measured pose. Only the user's `resume` leads here."""

    def relax(self) -> None:
        """Let the arms go limp. Readings say that the robot is not engaged from now on."""

    def notice(self, now: float) -> str:
        """What the user should know though the arms work, such as silent microphones."""
        return ""

    def close(self) -> None:
        """Leave the robot where it is, and let go of it."""
