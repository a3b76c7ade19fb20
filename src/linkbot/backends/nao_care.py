"""Whether a real NAO is fit to move, judged from its posture, heat and battery."""

import re
from dataclasses import dataclass

from linkbot.values.paths import CONFIG
from linkbot.values.settings import Settings, read_settings

_ON_ITS_FEET = ("Standing", "Crouching")  # ALRobotPosture's families


class CareLimits(Settings, frozen=True):
    straight: float
    standing_tilt: float
    crouching_tilt: float
    hot: float
    cool: float
    low_battery: float
    stiffness: float
    standing_speed: float


@dataclass(frozen=True)
class Vitals:
    stamp: float
    tilt: float  # of the torso, from upright
    bend: float  # the largest of hips and knees
    family: str
    legs_stiff: bool
    arms_stiff: bool
    autonomous: bool  # Autonomous Life may move it
    temperatures: dict[str, float]
    battery: float
    charging: bool


class Care:
    def __init__(self) -> None:
        self.limits = read_settings(CONFIG / "nao-care.yaml", CareLimits)
        self._was_hot = False

    def standing(self, vitals: Vitals) -> bool:
        """In the one posture that linkbot works in. From any other, waking moves the whole body."""
        return vitals.bend <= self.limits.straight and vitals.legs_stiff and not vitals.autonomous

    def objection(self, vitals: Vitals, waking: bool) -> str:
        settled = self.standing(vitals) and not waking
        # Written so that a reading of NaN counts as a tilt.
        if not vitals.tilt <= (self.limits.standing_tilt if settled else self.limits.crouching_tilt):
            return "I am tilted. Put me on my feet on a level floor."
        if not (settled or waking or vitals.family in _ON_ITS_FEET):
            return "I am not on my feet. Crouch me on a level floor."
        return ""

    def tiredness(self, vitals: Vitals) -> str:
        joint, heat = max(vitals.temperatures.items(), key=lambda each: each[1])
        self._was_hot = heat > self.limits.cool if self._was_hot else heat >= self.limits.hot
        if self._was_hot:
            # Limp arms do nothing for the legs, and only the user knows whether there is room to crouch.
            leg = re.search("Hip|Knee|Ankle", joint)
            cure = "Take the table away and make me crouch." if leg else "Let it cool."
            return f"My {_in_words(joint)} motor is hot. {cure}"
        if vitals.battery < self.limits.low_battery and not vitals.charging:
            return "My battery is low. Please plug me in."
        return ""


def _in_words(joint: str) -> str:
    words = re.findall("[A-Z][a-z]*", joint)
    return " ".join({"L": "left", "R": "right"}.get(word, word.lower()) for word in words)
