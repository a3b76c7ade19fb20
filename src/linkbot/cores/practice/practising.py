"""Practice: trials of a learned motion, rewarded by contact in the simulator or by the user's verdicts."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec
import numpy as np

from linkbot.body.layout import Layout
from linkbot.cores.planner import Planner
from linkbot.cores.practice.practised import ZONE, Exercise, offset
from linkbot.cores.practice.table import Contact, PracticeTable
from linkbot.motion.noise_policy import NoisePolicy
from linkbot.storage.practised import STATES, PracticeBook, Practised, Record
from linkbot.values.episode import Floats, Motion
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning
from linkbot.values.scene import SceneObject

TRIALS = 200  # at most, checks included
_BATCH, _FIRST_CHECK, _LAST_CHECK = 10, 9, 20
_GOOD_ENOUGH = 0.9  # the share of hits in the last check, below which nothing is kept
_CONTACT_RATE, _VERDICT_RATE = 0.7, 0.3
_SEARCH, _NUDGE = 0.04, 0.02  # metres of spread at first: for a bell off its place, and otherwise
_LEAST_TRAVEL = 0.03  # metres
_MOST_DRAWS = 30


class Practice:
    """Raises RefusalError for what cannot be practised."""

    def __init__(
        self,
        meaning: Meaning,
        objects: tuple[SceneObject, ...],
        planner: Planner,
        layout: Layout,
        book: PracticeBook,
        seed: int = 0,
    ) -> None:
        self._guard, self._book = planner.guard, book
        self.exercise = exercise = exercise_for(meaning, objects, planner)
        self.trials = 0
        self._table, self._taught_contact = None, Contact(0, False)
        if exercise.target:
            self._table = PracticeTable(planner.guard, layout, objects, exercise.target.name)
            self._taught_contact = self._attempt(exercise.taught.motion, exercise.home)
        self.practised = exercise.practice_in(book.read()) or self._beginning()
        self._random = np.random.default_rng([seed, self.practised.record.trials])
        self._noise = np.zeros((1, 3))
        self._verdicts: list[bool] = []
        self.kept, self.outcome = False, "I have ended my practice, and changed nothing."

    @property
    def rings(self) -> bool:
        """Whether the motion was taught to strike its bell. Contact would spoil one that points."""
        return self._taught_contact.hit

    def by_contact(self) -> Iterator[int]:
        """Yields the count of trials after each. At the end, `outcome` says what came of it."""
        hits = 0
        known = self.practised.record.trials > 0
        for spot in self._spots(_FIRST_CHECK):
            motion = self.exercise.best_motion(self.practised, spot) if known else self.exercise.taught.motion
            hits += self._attempt(motion, spot).hit
            yield self.trials
        if hits == _FIRST_CHECK and (known or not self.exercise.strayed):
            self.outcome = f"I hit it in all {hits} trials, so I changed nothing."
            return
        before, hits = f"{hits} in {_FIRST_CHECK}", 0
        while self.trials + _BATCH + _LAST_CHECK <= TRIALS:
            yield from self._learn_from_batch()
        for spot in self._spots(_LAST_CHECK):
            hits += self._attempt(self.exercise.best_motion(self.practised, spot), spot).hit
            yield self.trials
        if hits < _GOOD_ENOUGH * _LAST_CHECK:
            raise RefusalError(
                f"After {self.trials} trials I hit it only {hits} times in {_LAST_CHECK}, so I kept nothing. "
                "Please stand it nearer to its place."
            )
        self._keep(f"After {self.trials} trials I hit it {hits} times in {_LAST_CHECK}; before, {before}.")

    def propose(self) -> tuple[Motion, Floats]:
        """A trial for the user to judge, which passes the guard, and its offset in metres."""
        state = self.exercise.state(self.practised, self.exercise.spot)[None]
        for _ in range(_MOST_DRAWS):
            self._noise = self._random.standard_normal((1, 3))
            action = self.practised.policy.act(state, self._noise)[0]
            if self._is_safe(motion := self.exercise.motion(self.practised, action)):
                return motion, offset(self.practised, action)
        raise RefusalError("I find no safe way to vary that motion.")

    def judge(self, good: bool) -> None:
        """Learn from the verdict on the last proposal. From the first "good" on, each is kept at once."""
        expected = (sum(self._verdicts) + 0.5) / (len(self._verdicts) + 2)
        self._verdicts.append(good)
        self._learn(self.exercise.spot[None], self._noise, np.array([good - expected]), _VERDICT_RATE)
        best = self.exercise.best_motion(self.practised, self.exercise.spot)
        if any(self._verdicts) and self._is_safe(best):
            self._keep(f"I have learned from {len(self._verdicts)} of your answers.")

    def _keep(self, outcome: str) -> None:
        self._book.keep(self.practised)
        self.kept, self.outcome = True, outcome

    def _beginning(self) -> Practised:
        exercise = self.exercise
        spread = _SEARCH if exercise.strayed else _NUDGE
        # A strike keeps its height, or it could learn to press harder than it was taught to.
        record = Record(
            " ".join(exercise.words),
            (float(exercise.spot[0]), float(exercise.spot[1])) if exercise.strayed else None,
            (spread, spread, 0.0 if self.rings else spread),
        )
        return Practised(record, exercise.path, NoisePolicy.untrained(3, STATES))

    def _learn_from_batch(self) -> Iterator[int]:
        spots, noise = self._spots(_BATCH), self._random.standard_normal((_BATCH, 3))
        actions = self.practised.policy.act(self.exercise.state(self.practised, spots), noise)
        rewards = np.zeros(_BATCH)
        for trial, (spot, action) in enumerate(zip(spots, actions, strict=True)):
            contact = self._attempt(self.exercise.motion(self.practised, action), spot)
            rewards[trial] = contact.clean * min(1, contact.press / self._taught_contact.press)
            yield self.trials
        # In proportion to what is usual, so that a first lucky hit moves the policy most of the way.
        self._learn(spots, noise, (rewards - rewards.mean()) / (rewards.mean() + 0.02), _CONTACT_RATE)

    def _learn(self, spots: Floats, noise: Floats, gains: Floats, rate: float) -> None:
        old = self.practised
        policy = old.policy.improved(self.exercise.state(old, spots), noise, gains, rate, self._random)
        record = msgspec.structs.replace(old.record, trials=old.record.trials + len(gains))
        self.practised = replace(old, record=record, policy=policy)

    def _spots(self, count: int) -> Floats:
        """Anywhere in the zone, so that the policy learns to follow what the camera sees."""
        radius, turn = ZONE * np.sqrt(self._random.random(count)), 2 * np.pi * self._random.random(count)
        centre = self.practised.record.spot or self.exercise.home
        return centre + radius[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])

    def _attempt(self, motion: Motion, spot: Floats) -> Contact:
        assert self._table is not None
        self.trials += 1
        return self._table.attempt(motion, spot)

    def _is_safe(self, motion: Motion) -> bool:
        try:
            self._guard.check_motion(motion)
        except RefusalError:
            return False
        return True


def exercise_for(meaning: Meaning, objects: tuple[SceneObject, ...], planner: Planner) -> Exercise:
    first, *others = meaning.predicates
    words = (first.name, *first.arguments)
    if others:
        raise RefusalError("I practise one motion at a time.")
    if not (planner.learned and planner.learned.knows(words)):
        raise RefusalError("I plan that from what I see each time, so there is nothing to practise.")
    exercise = planner.learned.exercise(words, objects)
    if exercise.taught.travel < _LEAST_TRAVEL:
        raise RefusalError("I can practise only where a hand goes, and that moves no hand.")
    return exercise
