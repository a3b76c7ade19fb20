"""Lessons strung into streams of waiting, listening and moving, as in section 4.2 of the paper."""

from collections.abc import Sequence

import numpy as np

from linkbot.motion.lessons import Lesson
from linkbot.motion.model import MotionModel
from linkbot.motion.unroll import Window

SHORTEST_WAIT, LONGEST_WAIT = 3, 25

Plan = Sequence[tuple[int, int]]  # for one stream: the steps to wait, then the lesson, again and again


class Streams:
    def __init__(self, model: MotionModel, lessons: Sequence[Lesson], random: np.random.Generator) -> None:
        self._model, self._random = model, random
        self._scenes = np.array([lesson.scene for lesson in lessons], np.float32)
        self._scene_noise = _scene_noise(model)
        # One long table of steps, so that a window is a single look-up. Row 0 is waiting.
        rest = model.joint_scale.inward(model.rest_pose)[None]
        poses, spread, words, levels = [rest], [0 * rest], [np.zeros(1, int)], [np.zeros(1)]
        for lesson in lessons:
            heard, still = model.hear(lesson.words), np.zeros(len(lesson.poses), int)
            poses += [rest.repeat(len(heard), axis=0), model.joint_scale.inward(lesson.poses)]
            variance = np.broadcast_to(lesson.spread, lesson.poses.shape) * model.joint_scale.gain**2
            spread += [np.zeros((len(heard), rest.size)), variance]
            words += [heard.argmax(axis=1), still]
            levels += [heard.max(axis=1), still]
        self._poses, self._spread, self._levels = (
            np.concatenate(parts, dtype=np.float32) for parts in (poses, spread, levels)
        )
        self._words = np.concatenate(words) + rest.size + self._scenes.shape[1]
        self.lengths = [model.listening_steps(lesson.words) + len(lesson.poses) for lesson in lessons]
        ends = np.cumsum([1, *self.lengths])
        self._rows = np.split(np.arange(ends[-1]), ends)[1:]

    def window(self, plans: Sequence[Plan], steps: int) -> Window:
        """The scene changes, with fresh noise, at some point of each wait."""
        shape = (len(plans), steps + self._model.delay - 1)
        rows, turns = np.zeros(shape, int), np.zeros(shape, int)
        shown: list[int] = []
        for stream, plan in enumerate(plans):
            step = 0
            for wait, lesson in plan:
                turns[stream, step and step + int(wait * self._random.random()) :] = len(shown)
                shown.append(lesson)
                step += wait
                if step < steps:
                    rows[stream, step : step + self.lengths[lesson]] = self._rows[lesson]
                step += self.lengths[lesson]
        noise = self._random.standard_normal((len(shown), self._scenes.shape[1]), np.float32)
        scenes = self._scenes[shown] + self._scene_noise[shown, None] * noise
        wiring, rows = self._model.network.wiring, rows.T.copy()
        inputs = np.zeros((*rows.shape, wiring.inputs), np.float32)
        inputs[..., : wiring.joints] = self._poses.take(rows, axis=0)
        inputs[..., wiring.joints : wiring.joints + wiring.features] = scenes.take(turns.T, axis=0)
        inputs.ravel()[np.arange(0, inputs.size, wiring.inputs) + self._words[rows.ravel()]] = self._levels[
            rows.ravel()
        ]
        return Window(inputs, self._spread.take(rows, axis=0))


def _scene_noise(model: MotionModel) -> np.ndarray:
    """Noise teaches the network to ignore a camera's errors, but must not blur scenes that matter."""
    repertoire = model.repertoire
    gaps = {words: iter(repertoire.rival_gaps(words)) for words in repertoire.sentences}
    nearest = np.array([next(gaps[prompt.words]) for prompt in repertoire.prompts])
    return np.minimum(nearest / 7, model.settings.scene_noise).astype(np.float32)
