"""Teaching motions from Python. docs/motions.md has a worked example.

DATA is a demonstration folder, a list of episodes, or a built-in set such as "bells" or "throws".
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from linkbot.body.bells import joint_ranges
from linkbot.evaluation.motion.data import Data, scoring_episodes, stands_for, training_episodes
from linkbot.evaluation.motion.scores import Scores, score
from linkbot.evaluation.motion.sweep import Trial, sweep
from linkbot.motion import extension, naming, rehearsal, training
from linkbot.motion.imagery import mental_training, throw_sets
from linkbot.motion.model import MotionModel
from linkbot.motion.settings import PRESETS, TrainingSettings, changed
from linkbot.motion.training_loop import Progress, Training
from linkbot.storage import demonstrations
from linkbot.storage.motion_model import load_motion_model, save_motion_model
from linkbot.values.episode import Episode, Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.words import split_words

__all__ = [
    "PRESETS", "Episode", "LinkbotError", "Motion", "MotionModel", "RefusalError", "Scores", "Training",
    "TrainingSettings", "Trial", "add", "evaluate", "imagined", "load", "name", "read_demonstrations",
    "read_motion", "rehearse", "save", "save_motions", "sweep", "train", "write_demonstrations",
    "write_report",
]  # fmt: skip


def train(
    data: Data,
    *,
    seed: int = 0,
    settings: TrainingSettings | None = None,
    progress: Progress | None = None,
    imagine: Sequence[str] = (),
) -> Training:
    """Train a new model. Ctrl-C ends the training, and the result holds the best network so far.

    It also learns each sentence in `imagine`, such as "throw left" or "throw fast = throw x3".
    """
    chosen = settings or default_settings(data)
    return mental_training.train_mentally(
        training_episodes(data, seed),
        imagine or (throw_sets.WISHES if stands_for(data, "throws") else ()),
        seed,
        lambda episodes, tick: training.train(
            episodes, changed(chosen, {"tick": chosen.tick or tick}), seed, progress, joint_ranges()
        ),
    )


def default_settings(data: Data) -> TrainingSettings:
    return throw_sets.SETTINGS if stands_for(data, "throws") else TrainingSettings()


def add(
    model: MotionModel,
    data: Data,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    imagine: Sequence[str] = (),
) -> Training:
    """Train a copy of `model` that also knows these demonstrations, and what is imagined from them."""
    return mental_training.train_mentally(
        training_episodes(data, seed),
        imagine,
        seed,
        lambda new, _: extension.extend(model, new, seed, progress),
    )


def imagined(data: Data, sentences: Sequence[str], *, seed: int = 0) -> list[Episode]:
    """The examples that `train` would imagine for these sentences."""
    return mental_training.imagined_examples(training_episodes(data, seed), sentences, seed)


def rehearse(model: MotionModel, sentence: str, scene: Mapping[str, float] | None = None) -> Motion:
    """The motion for a sentence, from rest to rest. Raises RefusalError with what the robot would say."""
    return rehearsal.rehearse(model, split_words(sentence), scene or {})


def name(model: MotionModel, motion: Motion) -> str | None:
    """A taught sentence that describes the motion, or None."""
    words = naming.name_motion(model, motion)
    return " ".join(words) if words else None


def evaluate(model: MotionModel, data: Data) -> Scores:
    return score(model, scoring_episodes(data))


def write_report(file: str | Path, scores: Scores, title: str = "MTRNN report") -> None:
    """One self-contained HTML page."""
    from linkbot.evaluation.motion.report import write_motion_report  # matplotlib is slow to load

    write_motion_report(Path(file), scores, title)


def save_motions(folder: str | Path, scores: Scores) -> None:
    """Write each generated motion as an episode file with its demonstration's name."""
    made = [replace(one.episode, motion=one.generated) for one in scores.episodes if one.generated]
    demonstrations.write_episodes(Path(folder), made)


def read_demonstrations(folder: str | Path) -> list[Episode]:
    return demonstrations.read_demonstrations(Path(folder))


def write_demonstrations(folder: str | Path, episodes: Sequence[Episode]) -> None:
    demonstrations.write_demonstrations(Path(folder), episodes)


def read_motion(file: str | Path) -> Motion:
    """One episode file."""
    return demonstrations.read_motion(Path(file))


def load(file: str | Path) -> MotionModel:
    return load_motion_model(Path(file))


def save(file: str | Path, model: MotionModel) -> None:
    save_motion_model(Path(file), model)
