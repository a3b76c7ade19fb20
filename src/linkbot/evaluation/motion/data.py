"""What a DATA argument stands for: a demonstration folder, one of the bell task's sets, or `throws`."""

from collections.abc import Sequence
from pathlib import Path

from linkbot.body.bells import bell_episodes
from linkbot.motion import bell_sets
from linkbot.motion.imagery import throw_sets
from linkbot.storage.demonstrations import read_demonstrations
from linkbot.values.episode import Episode

Data = str | Path | Sequence[Episode]

_PAPER_SETS = {f"bells-{size}": size for size in bell_sets.SIZES}
BUILT_IN = ("bells", *_PAPER_SETS)


def stands_for(data: Data, built_in: str) -> bool:
    """The user's own folder of that name comes first."""
    return data == built_in and not Path(built_in).is_dir()


def training_episodes(data: Data, seed: int) -> Sequence[Episode]:
    if stands_for(data, "throws"):
        return throw_sets.shown_throws(seed)
    if data == "bells":
        return bell_sets.shipped_episodes(seed)
    if isinstance(data, str) and data in _PAPER_SETS:
        return bell_sets.with_noise(bell_sets.split(_PAPER_SETS[data], seed)[0], seed)
    return read_demonstrations(Path(data)) if isinstance(data, str | Path) else data


def scoring_episodes(data: Data) -> Sequence[Episode]:
    """Every bell set is scored on all 144 clean patterns, and `throws` on the teacher's own."""
    if stands_for(data, "throws"):
        return throw_sets.ideal_throws()
    return bell_episodes() if data in BUILT_IN else training_episodes(data, seed=0)
