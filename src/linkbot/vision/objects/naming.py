"""Names the kind of a thing that was never seen, from the categories of those that were."""

from collections.abc import Sequence

import numpy as np

from linkbot.values.words import Words
from linkbot.vision.objects.categories import form_categories, tokens_of
from linkbot.vision.objects.features import Look

Felt = tuple[float, ...]

_SEEN = (25.0, 2.5)  # how far a form's measures reach, and their blur
_FELT = (0.3, 0.04)  # the same for the fingers, in radians
_SAID = 8.0  # tokens that a noun counts for
_SURE = 0.55  # the least share of the likeliest noun
_STRANGE = 5.0  # a form that is further than this from every one so named is of another kind


class Naming:
    def __init__(self, objects: Sequence[tuple[Words, Sequence[Look], Felt]]) -> None:
        """Each object's name, which may be empty, its looks, and how it felt, if it was grasped."""
        self._nouns = sorted({name[-1] for name, _, _ in objects if name})
        if not objects:
            return
        self._forms = np.array([np.mean([look.form for look in looks], axis=0) for _, looks, _ in objects])
        self._said = np.array([[name[-1:] == (noun,) for noun in self._nouns] for name, _, _ in objects])
        senses = _senses(self._forms, [felt for _, _, felt in objects]) | {"said": _SAID * self._said}
        self.categories = form_categories(senses, len(self._nouns))

    def noun(self, look: Look, felt: Felt = ()) -> str:
        """Empty where it is unsure."""
        if not self._nouns:
            return ""
        chances = self.categories.expect("said", _senses(look.form[None], [felt]))[0]
        best = int(chances.argmax())
        nearest = np.linalg.norm(self._forms[self._said[:, best]] - look.form, axis=1).min()
        return self._nouns[best] if chances[best] >= _SURE and nearest < _STRANGE else ""


def _senses(forms: np.ndarray, felt: Sequence[Felt]) -> dict[str, np.ndarray]:
    widths = np.array([[np.mean(one) if one else 0] for one in felt])
    grasped = np.array([[bool(one)] for one in felt])
    return {"seen": tokens_of(forms, *_SEEN), "felt": tokens_of(widths, *_FELT) * grasped}
