"""Motions that an MTRNN learned, for the whole robot."""

from collections.abc import Sequence

import numpy as np

from linkbot.body.bending import Bendable
from linkbot.body.guard import Guard
from linkbot.body.layout import Layout
from linkbot.body.strays import claim_places
from linkbot.cores.practice.practised import Exercise
from linkbot.motion.model import MotionModel
from linkbot.motion.naming import name_motion
from linkbot.motion.rehearsal import rehearse
from linkbot.storage.practised import STATES, Practised
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.scene import Scene, SceneObject, hue_features
from linkbot.values.words import Words


class LearnedMotions:
    def __init__(
        self, models: Sequence[MotionModel], guard: Guard, layout: Layout, practised: Sequence[Practised] = ()
    ) -> None:
        self._models, self._guard, self._layout, self._practised = models, guard, layout, practised
        self.joints = tuple(dict.fromkeys(joint for model in models for joint in model.joints))
        seen = self.features(())
        for model in models:
            guard.robot.columns(model.joints)
            if unseen := set(model.scene_features) - set(seen):
                raise LinkbotError(
                    f"A model needs the visual features {', '.join(sorted(unseen))}, which the camera "
                    f"does not give; train it on some of {', '.join(seen)}."
                )

    def knows(self, words: Words) -> bool:
        return self.model_for(words) is not None

    def motion(self, words: Words, objects: tuple[SceneObject, ...]) -> Motion:
        """As practised, or else as taught. It starts at the model's own rest pose, wherever the arms are."""
        exercise = self.exercise(words, objects)
        if practised := exercise.practice_in(self._practised):
            return exercise.best_motion(practised, exercise.spot)
        if exercise.target and exercise.strayed:
            raise RefusalError(
                f"The {exercise.target.colour} {self._layout.thing.noun} is not where I learned to reach it. "
                'Put it back, or say "practise that".'
            )
        return exercise.taught.motion

    def exercise(self, words: Words, objects: tuple[SceneObject, ...]) -> Exercise:
        model = self.model_for(words)
        assert model is not None
        placed = claim_places(self._layout, objects)
        features = self.features(placed)
        motion = rehearse(model, words, {name: features[name] for name in model.scene_features})
        taught = Bendable(self._guard.whole_body(motion, self._guard.robot.rest_pose), self._guard)
        if target := self._target(model, words, placed):
            return Exercise(
                words, taught, target, target not in objects, np.array(self._layout.places[target.place])
            )
        return Exercise(words, taught, None, False, np.zeros(STATES))

    def name(self, motion: Motion) -> Words | None:
        """What a measured motion of the whole robot was, if a model recognises it."""
        for model in self._models:
            own = Motion(model.joints, motion.times, motion.poses[:, self._guard.robot.columns(model.joints)])
            if words := name_motion(model, own):
                return words
        return None

    def model_for(self, words: Words) -> MotionModel | None:
        """The model that was taught this very sentence, or else the last that has its words."""
        able = [model for model in self._models if set(words) <= set(model.vocabulary)]
        return max(reversed(able), key=lambda model: " ".join(words) in model.sentences, default=None)

    def features(self, objects: tuple[SceneObject, ...]) -> dict[str, float]:
        return hue_features(dict.fromkeys(self._layout.places) | Scene(0, objects).hues())

    def _target(
        self, model: MotionModel, words: Words, objects: tuple[SceneObject, ...]
    ) -> SceneObject | None:
        """The fixed thing that the sentence names. "Raise left arm" names none."""
        layout, others = self._layout, model.repertoire.alternatives
        colours, sides = set(words) & set(layout.colours), set(words) & set(layout.places)
        for_colour = any(others.get(side, set()) & set(layout.colours) for side in sides)
        if layout.thing.mass or not (colours or for_colour or (sides and model.scene_features)):
            return None
        named = (
            thing
            for thing in objects
            if thing.place in (sides or layout.places) and thing.colour in (colours or {thing.colour})
        )
        return next(named, None)
