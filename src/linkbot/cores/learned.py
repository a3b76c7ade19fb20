"""Motions that an MTRNN learned, for the whole robot."""

from collections.abc import Sequence

from linkbot.body.guard import Guard
from linkbot.body.layout import Layout
from linkbot.motion.model import MotionModel
from linkbot.motion.naming import name_motion
from linkbot.motion.rehearsal import rehearse
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError
from linkbot.values.scene import Scene, SceneObject, hue_features
from linkbot.values.words import Words


class LearnedMotions:
    def __init__(self, models: Sequence[MotionModel], guard: Guard, layout: Layout) -> None:
        self._models, self._guard, self._layout = models, guard, layout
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
        """It starts at the model's own rest pose, wherever the arms are."""
        model = self.model_for(words)
        assert model is not None
        features = self.features(objects)
        motion = rehearse(model, words, {name: features[name] for name in model.scene_features})
        return self._guard.whole_body(motion, self._guard.robot.rest_pose)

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
