"""A watcher that also learns the objects that it is shown, and tells the dialogue what it sees in them."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from linkbot.body.description import Robot
from linkbot.body.layout import Layout
from linkbot.values.episode import Floats, pose_gap
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.event import Event
from linkbot.values.object_names import UNKNOWN, is_particular, one_of
from linkbot.values.part import Send
from linkbot.values.scene import SceneObject
from linkbot.values.sensing import Picture
from linkbot.values.words import Words
from linkbot.vision.objects.follower import Followed, Follower
from linkbot.vision.objects.recogniser import Recogniser
from linkbot.vision.objects.shown import MOST_OBJECTS, MOST_VIEWS, Shelf, Shown
from linkbot.vision.watcher import Watcher, resized

_JUST_NOW = 20.0  # seconds for which the thing last put down is "this"
_TOGETHER = 1.0  # seconds; things that came closer in time than this came together
_STILL = 0.05  # radians
_FEELS = 5  # readings of the fingers on a thing

Reply = tuple[str, dict[str, str]]


class Learner(Watcher):
    """Until it is `awake`, has been shown something or is asked, it looks for blocks alone."""

    writes = (*Watcher.writes, "object_memory")

    def __init__(
        self, send: Send, robot: Robot, layout: Layout, shelf: Shelf, frozen: bool, awake: bool
    ) -> None:
        super().__init__(send, robot, layout)
        self._shelf, self._frozen, self._follower = shelf, frozen, Follower(layout)
        self.shown = shelf.load()
        self._awake = awake or bool(self.shown)
        self._still = (robot.rest_pose, -math.inf)  # the robot's pose, and since when
        self._request: Event | None = None
        self._replies: list[Event | None] = []
        self._in_hand: dict[str, tuple[Followed | None, list[Floats]]] = {}
        self.tell("object_memory", "ready", 0, names=self._names())

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self._shelf.features(), self.shown)

    def on_object_lesson(self, request: Event, now: float) -> None:
        self._request, self._awake = request, True

    def on_image(self, picture: Picture, now: float) -> None:
        super().on_image(picture, now)
        if self._looked_at != now:
            return
        if self._replies and (reply := self._replies.pop(0)):
            self.send("object_memory", reply)
        if request := self._request:
            self._request = None
            try:
                kind, fields = self._serve(request, now)
            except LinkbotError as error:
                kind, fields = "refused", {"reason": str(error)}
            except OSError as error:
                kind, fields = "refused", {"reason": f"I could not use the disk: {error.strerror}."}
            # The reply waits until a scene with the new name is out, since a command may follow at once.
            self._replies = [None, Event(now, kind, request.instruction, fields | {"names": self._names()})]

    def _with_things(self, seen: list[SceneObject], rgb: np.ndarray, pose: Floats) -> list[SceneObject]:
        if not self._awake:
            return seen
        self._feel(pose)
        if pose_gap(pose, self._still[0]) > _STILL:
            self._still = (pose, self._looked_at)
        rgb = resized(rgb, self._robot.camera.size[0])
        return self._follower.update(rgb, self.view(rgb, pose), seen, self.recogniser, self._looked_at)

    def _feel(self, pose: Floats) -> None:
        """How far each finger and the thumb close tells how wide a thing is in the hand."""
        carried = {side: thing for side, thing in self._memory.carried.items() if thing.size}
        self._in_hand = {
            side: self._in_hand.get(side) or (self._under(carried[side]), []) for side in carried
        }
        for side, (held, readings) in self._in_hand.items():
            if held and len(readings) < _FEELS:
                thumb, *fingers = pose[self._robot.columns(self._robot.grippers[side].joints)]
                readings.append(thumb + np.array(fingers))
                if len(readings) == _FEELS:
                    felt = tuple(np.median(readings, axis=0).tolist())
                    self.recogniser.feel(held.look, felt)
                    if (shown := held.verdict.shown) in self.shown and not self._frozen:
                        self._keep(replace(shown, felt=felt))

    def _under(self, thing: SceneObject) -> Followed | None:
        followed = self._follower.followed
        return min(followed, key=lambda one: math.dist(one.blob.spot, thing.position[:2]), default=None)

    def _serve(self, request: Event, now: float) -> Reply:
        name = tuple(request["name"].split())
        if request.kind != "identify" and (self._frozen or len(name) < 2):
            raise RefusalError("I cannot learn that in this run.")
        if request.kind == "forget":
            self._forget([shown for shown in self.shown if shown.name == name])
            return "forgotten", {"name": request["name"]}
        meant = self._meant(request["place"], now)
        if len(meant) > 1:
            return "unclear", {"places": " ".join(one.thing.place for one in meant)}
        if request.kind == "learn":
            return self._learn(meant[0], name, request["how"])
        verdict = meant[0].verdict
        known = (
            verdict.shown.name if verdict.shown else () if verdict.name == UNKNOWN else one_of(verdict.name)
        )
        return "identified", {"name": " ".join(known)}

    def _meant(self, place: str, now: float) -> list[Followed]:
        """The thing that "this" is: the only one, the last put down, or the only new one. Else all."""
        things = [
            one for one in self._follower.followed if one.seen_at == now and place in ("", one.thing.place)
        ]
        if not things:
            raise RefusalError(
                "I see nothing to go by. Please put it on the table, clear of everything else."
            )
        last = max(one.moved_at for one in things)
        by_user = self._still[1] < last and now - last < _JUST_NOW  # not what the robot itself has moved
        latest = [one for one in things if by_user and last - one.moved_at < _TOGETHER]
        strangers = [one for one in things if not one.verdict.shown]
        for choice in (things, latest, strangers):
            if len(choice) == 1:
                return choice
        places = {one.thing.place for one in things}
        if "" in places or len(places) < len(things):
            raise RefusalError(
                "I cannot tell which one you mean. Please move it a little, and tell me again."
            )
        return sorted(things, key=lambda one: -one.blob.spot[1])

    def _learn(self, meant: Followed, name: Words, how: str) -> Reply:
        """`how` is the user's answer, where the thing has another name or the name another thing."""
        same = None if how == "another" else meant.verdict.shown
        namesake = next((one for one in self.shown if one.name == name and is_particular(name)), None)
        if same and is_particular(same.name) and same.name != name:
            if not is_particular(name) and name[-1] == same.name[-1]:
                name = same.name  # my mug is a mug
            elif not how:
                return "known", {"name": " ".join(same.name)}
        if namesake and namesake is not same and how not in ("same", "replace"):
            return "differs", {"name": " ".join(name)}
        old = namesake if how == "same" else same
        if not old and len(self.shown) >= MOST_OBJECTS:
            raise RefusalError(f"I can keep {MOST_OBJECTS} objects. Please let me forget one first.")
        glimpses = (*(old.glimpses if old else ()), meant.blob.glimpse)[-MOST_VIEWS:]
        felt = self.recogniser.felt_of(meant.look) or (old.felt if old else ())
        self._keep(Shown(old.number if old else self._shelf.next_number(), name, glimpses, felt))
        self._forget([one for one in (namesake, same) if one and one is not old])
        return "learned", {"name": " ".join(name)}

    def _keep(self, shown: Shown) -> None:
        self._shelf.save(shown)
        self.shown = [*(one for one in self.shown if one.number != shown.number), shown]
        self.recogniser.study(self.shown)

    def _forget(self, unwanted: list[Shown]) -> None:
        for shown in unwanted:
            self._shelf.forget(shown)
            self.shown = [one for one in self.shown if one is not shown]
        if unwanted:
            self.recogniser.study(self.shown)

    def _names(self) -> str:
        return "\n".join(" ".join(shown.name) for shown in self.shown)
