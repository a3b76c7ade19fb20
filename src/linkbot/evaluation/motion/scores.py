"""Scoring an MTRNN against demonstrations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linkbot.body.bells import joint_ranges
from linkbot.motion.lessons import SAME_SCENE
from linkbot.motion.limits import checked_episodes, with_joints_of
from linkbot.motion.model import MotionModel
from linkbot.motion.naming import name_motion
from linkbot.motion.outlines import Outlines, distances, outline
from linkbot.motion.rehearsal import Attempt, attempts, check_attempt, check_words, moving_steps
from linkbot.motion.sampling import at_ticks, round_trip
from linkbot.motion.scaling import paper_scale
from linkbot.values.episode import Episode, Floats, Motion
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.words import Words


@dataclass(frozen=True, eq=False)
class EpisodeScore:
    episode: Episode
    scene: Floats  # in the network's units
    generated: Motion | None  # on the demonstration's clock, even if refused; None for an unknown word
    taught: bool  # whether the model was shown this sentence in this scene
    rmse: float  # radians, moment by moment; the robot stays at rest where nothing was generated
    paper_rmse: float | None  # in the paper's units, for NAO's arms
    distance: float | None  # of the paths, with timing aligned, as a part of their size
    right: bool  # the demonstrated behaviour, and not refused
    refusal: str | None
    name: Words | None  # what the model calls the demonstration
    named_right: bool


@dataclass(frozen=True)
class Scores:
    model: MotionModel
    episodes: list[EpisodeScore]

    def summary(self) -> dict[str, Any]:
        """Figures for all episodes, and for those that the model was never shown."""
        unseen = [score for score in self.episodes if not score.taught]
        return {"units": "radians", **_totals(self.episodes), "unseen": _totals(unseen) if unseen else None}

    def as_json(self) -> dict[str, Any]:
        fields = ("taught", "rmse", "paper_rmse", "distance", "right", "refusal", "named_right")
        results = [
            {"file": score.episode.name, "sentence": " ".join(score.episode.words)}
            | {field: getattr(score, field) for field in fields}
            | {"named": score.name and " ".join(score.name)}
            for score in self.episodes
        ]
        return {"kind": "mtrnn", **self.summary(), "results": results}

    def __str__(self) -> str:
        summary = self.summary()
        lines = [_sentence("All", summary)]
        if summary["unseen"] and summary["unseen"]["episodes"] < summary["episodes"]:
            lines.append(_sentence("Never shown", summary["unseen"]))
        return "\n".join(
            lines
            + [
                f"{one.episode.name}: '{' '.join(one.episode.words)}' "
                + (f"is refused: {one.refusal}" if one.refusal else "gives another motion.")
                for one in self.episodes
                if not one.right
            ]
        )


def score(model: MotionModel, episodes: Sequence[Episode]) -> Scores:
    episodes = [with_joints_of(model, episode) for episode in checked_episodes(episodes)]
    scenes = np.array([_scene(model, episode) for episode in episodes])
    names = [name_motion(model, episode.motion) for episode in episodes]
    asked = [one.words if set(one.words) <= set(model.vocabulary) else () for one in episodes]
    tried, retold = attempts(model, asked, scenes), attempts(model, [name or () for name in names], scenes)
    return Scores(model, [_score(model, *case) for case in zip(episodes, scenes, tried, retold, strict=True)])


def refusal_of(model: MotionModel, words: Words, attempt: Attempt) -> str | None:
    try:
        check_words(model, words)
        check_attempt(model, attempt)
    except RefusalError as refusal:
        return str(refusal)
    return None


def _score(
    model: MotionModel, episode: Episode, scene: Floats, attempt: Attempt, retold: Attempt
) -> EpisodeScore:
    shown, rest, tick = episode.motion, model.rest_pose, model.tick
    poses = attempt.poses[model.approach :]
    errors = (
        Motion(model.joints, np.arange(len(poses)) * tick, poses).at(shown.times - shown.times[0])
        - shown.poses
    )
    paper, refusal = paper_scale(model.joints, joint_ranges()), refusal_of(model, episode.words, attempt)
    wanted = outline([round_trip(at_ticks(shown, tick), rest, tick)], tick)
    poses = poses[: max(moving_steps(poses, rest)[1] + 1, 2)]
    features = scene.size and episode.scene
    return EpisodeScore(
        episode=episode,
        scene=scene,
        generated=Motion(model.joints, np.arange(len(poses)) * tick, poses) if attempt.words else None,
        taught=episode.words not in model.imagined
        and any(
            not prompt.inferred and (not features or np.linalg.norm(prompt.scene - scene) <= SAME_SCENE)
            for prompt in model.repertoire.prompts_for(episode.words)
        ),
        rmse=_rms(errors),
        paper_rmse=_rms(errors * paper.gain) if paper else None,
        distance=float(distances(outline([attempt.poses], tick), wanted)[0]) if attempt.words else None,
        right=not refusal and _is_same(model, attempt, wanted),
        refusal=refusal,
        name=retold.words or None,
        named_right=bool(retold.words) and _is_same(model, retold, wanted),
    )


def _is_same(model: MotionModel, attempt: Attempt, wanted: Outlines) -> bool:
    return model.repertoire.is_same(attempt.words, outline([attempt.poses], model.tick), wanted)


def _scene(model: MotionModel, episode: Episode) -> Floats:
    missing = [name for name in model.scene_features if name not in episode.scene]
    if not missing:
        return model.see(episode.scene)
    if not episode.scene and episode.words in model.repertoire.scene_free:
        return model.repertoire.prompts[0].scene
    raise LinkbotError(
        f"{episode.name} lacks the column `scene.{missing[0]}`, which the model needs; add it."
    )


def _totals(scores: Sequence[EpisodeScore]) -> dict[str, Any]:
    totals: dict[str, Any] = {
        "episodes": len(scores),
        "right": sum(one.right for one in scores),
        "refused": sum(bool(one.refusal) for one in scores),
        "wrong": sum(not one.right and not one.refusal for one in scores),
        "named_right": sum(one.named_right for one in scores),
    }
    for field in ("rmse", "paper_rmse"):
        errors = [getattr(one, field) for one in scores]
        known = errors[0] is not None
        totals |= {
            field: _rms(np.array(errors)) if known else None,
            f"worst_{field}": max(errors) if known else None,
        }
    return totals


def _sentence(title: str, totals: dict[str, Any]) -> str:
    text = (
        "{title}: {right} of {episodes} right, {wrong} wrong, {refused} refused; {named_right} named right. "
        "Joint RMSE {rmse:.4f} rad, worst episode {worst_rmse:.4f}"
    )
    if totals["paper_rmse"] is not None:
        text += " (in the paper's units {paper_rmse:.4f} and {worst_paper_rmse:.4f})"
    return text.format(title=title, **totals) + "."


def _rms(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))
