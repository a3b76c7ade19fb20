"""The HTML report of an MTRNN: its scores, whether words control it, and the paper's analyses."""

from pathlib import Path

from linkbot.evaluation.motion import figures
from linkbot.evaluation.motion.scores import EpisodeScore, Scores
from linkbot.evaluation.motion.words import refusals, word_effects
from linkbot.evaluation.report import Section, Table, write_report
from linkbot.motion.analysis import Traces, recovery, traces
from linkbot.motion.model import MotionModel

_PLOTTED = 8


def write_motion_report(file: Path, scores: Scores, title: str = "MTRNN report") -> None:
    states = traces(scores.model)
    sections = [_overview(scores), _joints(scores), _words(scores), _layers(states), _links(states)]
    write_report(file, title, [*sections, _recovery(scores.model), _episodes(scores)])


def _overview(scores: Scores) -> Section:
    model, wiring = scores.model, scores.model.network.wiring
    inferred = sum(prompt.inferred for prompt in model.repertoire.prompts)
    facts = (
        f"{wiring.fast} fast and {wiring.slow} slow units, {len(model.joints)} joints, "
        f"{len(model.vocabulary)} words, {len(model.sentences)} taught sentences, "
        f"a tick of {model.tick:g} s, seed {model.seed}, {model.settings.protocol} protocol. "
        f"Of its {len(model.repertoire.prompts)} lessons, {inferred} were inferred by analogy."
    )
    totals = [line for line in str(scores).splitlines() if line.startswith(("All:", "Never shown:"))]
    unlearned = [f"Not learned: '{' '.join(words)}', as {cause}" for words, cause in model.unlearned.items()]
    imagined = [f"Imagined, and never shown: '{' '.join(words)}'" for words in sorted(model.imagined)]
    return Section("Scores", [*totals, facts, *imagined, *unlearned])


def _joints(scores: Scores) -> Section:
    worst: dict[object, EpisodeScore] = {}
    for score in sorted((one for one in scores.episodes if one.generated), key=lambda one: -one.rmse):
        worst.setdefault(score.name or score.episode.words, score)
    text = (
        "The worst episode of each behaviour, worst first. Solid lines are generated and dashed ones "
        "demonstrated. The band is two standard deviations, as the variance layer expects them."
    )
    plots = [figures.joints_figure(scores.model, list(worst.values())[:_PLOTTED])] if worst else []
    return Section("Generated and demonstrated", [text, *plots])


def _words(scores: Scores) -> Section:
    swaps = Table(
        ["Word", "Swaps", "Other motion", "Refused", "Same motion", "Mean change (rad)"],
        [
            [one.word, one.swaps, one.changed, one.refused, one.swaps - one.changed - one.refused, one.change]
            for one in word_effects(scores)
        ],
    )
    refused = Table(
        ["Sentences", "Tried", "Refused", "Reasons"],
        [
            [
                one.kind,
                one.tried,
                one.refused,
                " ".join(f"{text} ({n})" for text, n in one.reasons.most_common(3)),
            ]
            for one in refusals(scores)
        ],
    )
    about_swaps = (
        "Each word is swapped for others that were taught in its place, in the same scene. The motion "
        "rightly stays where both words mean the same, as 'red' and 'left' do if the left bell is red."
    )
    about_refusals = (
        "What is not a sentence should be refused. Words and their order are checked against the taught "
        "sentences; the other reasons come from the network's rehearsal."
    )
    return Section("Words control the motion", [about_swaps, swaps, about_refusals, refused])


def _layers(states: Traces) -> Section:
    text = (
        "Principal components of each layer's internal state, averaged for each behaviour. The dotted "
        "line and the dots mark the link point, where listening ends. The star is the resting state."
    )
    return Section("Both layers over time", [text, figures.layers_figure(states)])


def _links(states: Traces) -> Section:
    within, between = states.cosines()
    text = (
        "The slow layer's state at each behaviour's link point. Lines join behaviours whose names differ in "
        "one word. If words have their own directions, like edges are parallel (cosine 1) and unlike ones "
        "square (cosine 0). The paper found at least 0.938 and at most 0.079."
    )
    if not within:
        return Section(
            "Link points", [text, "No word is swapped in two pairs of names.", figures.cube_figure(states)]
        )
    rows = [["/".join(axis), "its own edges, least", cosine] for axis, cosine in within.items()]
    rows += [["/".join(first), "/".join(second), cosine] for (first, second), cosine in between.items()]
    return Section(
        "Link points", [text, figures.cube_figure(states), Table(["Axis", "Against", "Cosine"], rows)]
    )


def _recovery(model: MotionModel) -> Section:
    pushed = recovery(model)
    text = (
        f"At rest, each slow unit in turn is pushed by 1. No joint moves more than "
        f"{pushed.joint_gap.max():.3f} rad, and after {len(pushed.state_gap)} steps the slow layer is "
        f"within {pushed.state_gap[-1].max():.1g} of its resting state."
    )
    return Section("Recovery from perturbations", [text, figures.recovery_figure(pushed)])


def _episodes(scores: Scores) -> Section:
    rows = [
        [
            one.episode.name,
            " ".join(one.episode.words),
            "yes" if one.taught else "no",
            one.rmse,
            one.refusal or ("right" if one.right else "wrong"),
            " ".join(one.name or "-"),
        ]
        for one in sorted(scores.episodes, key=lambda one: (one.right, -one.rmse))
    ]
    return Section(
        "Every episode", [Table(["File", "Sentence", "Shown", "RMSE (rad)", "Result", "Named"], rows)]
    )
