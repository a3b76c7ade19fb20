"""Training a controller on demonstrations together with what the imagery network makes of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from linkbot.motion.imagery.network import imagine
from linkbot.motion.imagery.wishes import MAX_WISHES, parse_wish
from linkbot.motion.limits import check_steps, checked_episodes
from linkbot.motion.timing import choose_tick
from linkbot.motion.training_loop import Training
from linkbot.values.episode import Episode
from linkbot.values.errors import LinkbotError

_SCENES = 24  # in which an imagined example is practised
_STEPS = 100  # of the imagery network, for the longest motion


def imagined_examples(episodes: Sequence[Episode], sentences: Sequence[str], seed: int) -> list[Episode]:
    """An example for each sentence, such as `throw left` or `throw fast = throw x3`."""
    episodes = checked_episodes(episodes)
    if len(sentences) > MAX_WISHES:
        raise LinkbotError(f"{len(sentences)} sentences are too many to imagine at once; give {MAX_WISHES}.")
    if not sentences:
        return []
    shown = {episode.words for episode in episodes}
    wishes = list(dict.fromkeys(parse_wish(sentence, shown) for sentence in sentences))
    names = [wish.words for wish in wishes]
    if twice := [words for words in names if names.count(words) > 1]:
        raise LinkbotError(f"'{' '.join(twice[0])}' is to be imagined in two ways; keep one.")
    needed = [episode for episode in episodes if any(episode.words in wish.parts for wish in wishes)]
    longest = max(episode.motion.duration for episode in needed)
    tick = min(longest / _STEPS, choose_tick([episode.motion for episode in needed]))
    check_steps(needed, tick)
    return imagine(needed, wishes, tick, seed)


def train_mentally(
    episodes: Sequence[Episode],
    sentences: Sequence[str],
    seed: int,
    train: Callable[[Sequence[Episode], float | None], Training],
) -> Training:
    """`train` makes or extends the controller, and is told a tick that is fine enough for the examples."""
    examples = imagined_examples(episodes, sentences, seed)
    scenes = list({tuple(sorted(episode.scene.items())): episode.scene for episode in episodes}.values())
    scenes = scenes[:: len(scenes) // _SCENES + 1]
    tick = None
    if examples:
        # One quick example among many slow demonstrations would have no say in the choice.
        shown = [episode.motion for episode in episodes]
        longest = max(shown, key=lambda motion: motion.duration)
        tick = min(choose_tick(shown), *(choose_tick([one.motion, longest]) for one in examples))
    result = train([*episodes, *(replace(one, scene=scene) for one in examples for scene in scenes)], tick)
    imagined = result.model.imagined - {one.words for one in episodes} | {one.words for one in examples}
    return replace(result, model=replace(result.model, imagined=imagined))
