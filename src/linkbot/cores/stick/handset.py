"""What the user holds: the stick's axes, from -1 to 1, and the dead-man button."""

import re
from collections import deque

import numpy as np

from linkbot.values.episode import Floats
from linkbot.values.errors import LinkbotError
from linkbot.values.sensing import Wrench
from linkbot.values.stick import DEAD_ZONE, FULL_WRENCH, MOST_AXES, PERIOD, StickReading

_STALE = 0.2  # seconds: four messages of ROS's gamepad driver
_STEADY_STEPS = round(2.0 / PERIOD)
_STEADY = 0.02  # a sensor's noise is below this, and a hand's tremor above
_USUAL_AXES = {"pad": "1,0,3", "force": "0,1,2"}


class Handset:
    """A force stick has no button, so its dead-man is a pedal or a gamepad on `joy` too."""

    def __init__(self, kind: str, button: int, jog_axes: str = "") -> None:
        named = (jog_axes or _USUAL_AXES[kind]).replace(" ", "")
        if not re.fullmatch(r"-?[0-9]{1,2}(,-?[0-9]{1,2}){2}", named):
            raise LinkbotError(f"--stick-axes {named} does not name three axes; write it like 1,0,-3.")
        if button < 0:
            raise LinkbotError("--stick-button counts from 0; give the button's place in `joy`.")
        self._force, self._button = kind == "force", button
        self._jog = [abs(int(name)) for name in named.split(",")]
        self._signs = np.array([-1 if name.startswith("-") else 1 for name in named.split(",")])
        self._heard: dict[str, tuple[float, StickReading]] = {}
        self._zero = np.zeros(len(FULL_WRENCH))
        self._recent: deque[Floats] = deque(maxlen=_STEADY_STEPS)
        self._armed = False  # the button was seen up since the last press, fault or `disarm`
        self.held = False

    @property
    def axes(self) -> Floats:
        axes = self._heard["wrench"][1].axes - self._zero if self._force else self._heard["joy"][1].axes
        return axes.clip(-1, 1)

    @property
    def jog(self) -> Floats:
        """Forward, left and up; zero in the dead zone."""
        push = self._signs * self.axes[self._jog]
        beyond: Floats = np.sign(push) * np.maximum(np.abs(push) - DEAD_ZONE, 0) / (1 - DEAD_ZONE)
        return beyond / max(1.0, float(np.linalg.norm(beyond)))

    def hear_joy(self, joy: StickReading, now: float) -> bool:
        """True if this is a new press of the button."""
        if self.fault(now):  # what came before, or the gap since
            self.disarm()
        self._heard["joy"] = (now, joy)
        if self.fault(now):
            self.disarm()
            return False
        down = bool(joy.buttons[self._button])
        pressed = down and self._armed
        self._armed, self.held = not down, down and (pressed or self.held)
        return pressed

    def hear_wrench(self, wrench: Wrench, now: float) -> None:
        axes = np.concatenate([wrench.force, wrench.torque]) / FULL_WRENCH
        self._heard["wrench"] = (now, StickReading(wrench.stamp, axes))

    def disarm(self) -> None:
        """The button counts again only once it has been let go."""
        self._armed = self.held = False

    def tare(self) -> None:
        """Call each PERIOD while the stick is idle. A force that stays steady is the sensor's own offset."""
        if self._force:
            self._recent.append(self._heard["wrench"][1].axes)
            if len(self._recent) == _STEADY_STEPS and np.std(self._recent, axis=0).max() < _STEADY:
                self._zero = np.mean(self._recent, axis=0)

    def fault(self, now: float) -> str:
        """Why the stick cannot be trusted at present."""
        for topic in ("joy", "wrench") if self._force else ("joy",):
            arrived, reading = self._heard.get(topic, (-np.inf, None))
            if reading is None or not 0 <= now - arrived <= _STALE:
                return f"No readings arrive on `{topic}`."
            if not abs(arrived - reading.stamp) <= _STALE:
                return f"The readings on `{topic}` have old stamps; check that the clocks agree."
            if not np.isfinite(reading.axes).all():
                return f"A reading on `{topic}` is not a number."
        if self._button >= len(self._heard["joy"][1].buttons):
            return f"There is no button {self._button} on `joy`; choose one with --stick-button."
        if not max(self._jog) < (count := len(self.axes)) <= MOST_AXES:
            return f"The stick has {count} axes; --stick-axes must name three, of at most {MOST_AXES}."
        return ""
