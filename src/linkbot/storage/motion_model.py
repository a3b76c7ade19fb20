"""The model file of an MTRNN."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from linkbot.motion.model import MotionModel, Scale
from linkbot.motion.network import Network, Wiring
from linkbot.motion.outlines import POINTS, Outlines
from linkbot.motion.repertoire import Prompt, Repertoire
from linkbot.motion.settings import TrainingSettings
from linkbot.storage.model_file import open_model, save_model
from linkbot.values.words import Words

KIND = "mtrnn"

_Positive = Annotated[float, msgspec.Meta(gt=0)]
_Steps = Annotated[int, msgspec.Meta(ge=0, le=10_000)]


class _Scaling(msgspec.Struct):
    """The network sees (value - centre) * gain."""

    joint_centre: list[float]
    joint_gain: list[_Positive]
    scene_centre: list[float]
    scene_gain: list[_Positive]


class _Metadata(msgspec.Struct):
    vocabulary: list[str]
    joints: list[str]
    scene_features: list[str]
    tick: _Positive
    rest_pose: list[float]
    scaling: _Scaling
    settings: TrainingSettings
    seed: int
    sentences: list[str]
    inferred_sentences: list[str]
    scene_free_sentences: list[str]
    unlearned: dict[str, str]
    longest: _Steps
    approach: _Steps
    one_way: bool
    tolerance: _Positive
    imagined_sentences: list[str] = []


def save_motion_model(path: Path, model: MotionModel) -> None:
    repertoire = model.repertoire
    inferred = sorted({" ".join(words) for words in repertoire.sentences}.difference(model.sentences))
    numbers = {sentence: number for number, sentence in enumerate(model.sentences + inferred)}
    scales = (model.joint_scale, model.scene_scale)
    metadata = _Metadata(
        vocabulary=list(model.vocabulary),
        joints=list(model.joints),
        scene_features=list(model.scene_features),
        tick=model.tick,
        rest_pose=model.rest_pose.tolist(),
        scaling=_Scaling(*(part.tolist() for scale in scales for part in (scale.centre, scale.gain))),
        settings=model.settings,
        seed=model.seed,
        sentences=model.sentences,
        inferred_sentences=inferred,
        scene_free_sentences=sorted(" ".join(words) for words in repertoire.scene_free),
        unlearned={" ".join(words): cause for words, cause in model.unlearned.items()},
        longest=model.longest,
        approach=model.approach,
        one_way=model.one_way,
        tolerance=repertoire.tolerance,
        imagined_sentences=sorted(" ".join(words) for words in model.imagined),
    )
    prompts = [
        (numbers[" ".join(prompt.words)], prompt.behaviour, prompt.inferred) for prompt in repertoire.prompts
    ]
    arrays: dict[str, np.ndarray] = {
        "weights": model.network.weights,
        "behaviour_points": repertoire.behaviours.points,
        "behaviour_times": repertoire.behaviours.times,
        "prompts": np.array(prompts, np.int32),
        "prompt_scenes": np.array([prompt.scene for prompt in repertoire.prompts]),
    }
    save_model(path, KIND, metadata, arrays)


def load_motion_model(path: Path) -> MotionModel:
    file = open_model(path)
    about = file.metadata(KIND, _Metadata)
    scaling, joints, features = about.scaling, len(about.joints), len(about.scene_features)
    per_joint = (about.rest_pose, scaling.joint_centre, scaling.joint_gain)
    per_feature = (scaling.scene_centre, scaling.scene_gain)
    if {len(part) for part in per_joint} != {joints} or {len(part) for part in per_feature} != {features}:
        raise file.damaged("its `scaling` or `rest_pose` does not fit its joints and scene features")
    wiring = Wiring.of(about.settings, joints, features, len(about.vocabulary))
    count, taught = len(file.array("behaviour_times")), len(file.array("prompts"))
    behaviours = Outlines(
        file.array("behaviour_points", (count, POINTS, joints)),
        file.array("behaviour_times", (count, POINTS)),
    )
    sentences = [_words(sentence) for sentence in about.sentences + about.inferred_sentences]
    numbers, scenes = file.array("prompts", (taught, 3)), file.array("prompt_scenes", (taught, features))
    if not taught or (numbers < 0).any() or (numbers >= [len(sentences), count, 2]).any():
        raise file.damaged("its `prompts` do not fit its sentences and behaviours")
    prompts = [
        Prompt(sentences[sentence], scene, behaviour, bool(inferred))
        for (sentence, behaviour, inferred), scene in zip(numbers.astype(int).tolist(), scenes, strict=True)
    ]
    scene_free = frozenset(map(_words, about.scene_free_sentences))
    return MotionModel(
        network=Network.of(about.settings, wiring, file.array("weights", wiring.shape).astype(np.float32)),
        joints=tuple(about.joints),
        scene_features=tuple(about.scene_features),
        vocabulary=tuple(about.vocabulary),
        tick=about.tick,
        rest_pose=np.array(about.rest_pose),
        joint_scale=Scale(np.array(scaling.joint_centre), np.array(scaling.joint_gain)),
        scene_scale=Scale(np.array(scaling.scene_centre), np.array(scaling.scene_gain)),
        longest=about.longest,
        approach=about.approach,
        one_way=about.one_way,
        repertoire=Repertoire(behaviours, prompts, about.tolerance, scene_free),
        unlearned={_words(sentence): cause for sentence, cause in about.unlearned.items()},
        settings=about.settings,
        seed=about.seed,
        imagined=frozenset(map(_words, about.imagined_sentences)),
    )


def _words(sentence: str) -> Words:
    return tuple(sentence.split())
