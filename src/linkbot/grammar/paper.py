"""The two networks of Hinaut et al. (2014) as published: a baseline, with the paper's fixed tables.

Every word of a meaning is heard as one marker. Comprehension has an output for each pairing of the n-th
marker with a role in an action, and production has the same table as its input.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkbot.grammar.alignment import FIRST, NAME, align, symbols_of
from linkbot.grammar.model import MAX_WORDS, Activity, Form, Grammar, Understanding, check_size, is_canonical
from linkbot.grammar.reservoir import code
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.words import Words

MARKER = "X"  # no word has a capital
THRESHOLD = 0.5
# The paper uses the pseudo-inverse. This is the least that keeps the normal equations solvable.
RIDGE = 1e-5
_HOLD = 5  # steps for which production holds a word, and then a pause
_BATCH = 256

Table = frozenset[tuple[int, int, int]]  # (marker, action, role)


@dataclass(frozen=True)
class Reservoir:
    units: int
    leak: float
    scaling: float
    radius: float

    def weights(self, seed: int) -> np.ndarray:
        weights = np.random.default_rng(seed).standard_normal((self.units, self.units))
        return (weights * (self.radius / _spectral_radius(weights))).astype(np.float32)

    def input_weights(self, seed: int, names: Sequence[str]) -> np.ndarray:
        return np.sign([code(seed, name, self.units) for name in names]) * np.float32(self.scaling)

    def run(self, weights: np.ndarray, drives: np.ndarray) -> np.ndarray:
        """States for drives of the shape (step, sentence, units), with a last unit that is always 1."""
        states = np.ones((*drives.shape[:2], self.units + 1), np.float32)
        state = np.zeros(drives.shape[1:], np.float32)
        for step, drive in enumerate(drives):
            state += self.leak * (np.tanh(state @ weights + drive) - state)
            states[step, :, :-1] = state
        return states


COMPREHENSION = Reservoir(units=500, leak=1 / 6, scaling=0.75, radius=1.0)
PRODUCTION = Reservoir(units=500, leak=0.75, scaling=0.01, radius=2.0)


@dataclass(frozen=True)
class Layout:
    closed: Words  # the words that are in no meaning
    vocabulary: Words
    table: tuple[int, int, int]  # markers, actions, roles
    longest: int

    def construction(self, words: Words) -> Words:
        return tuple(word if word in self.closed else MARKER for word in words)

    def coded(self, example: Example) -> Table | None:
        places = [at for at, word in enumerate(self.construction(example.words)) if word == MARKER]
        links = {example.words[at]: (example.words[at],) for at in places}
        if actions := align(example, links):
            ways = [action.places for action in actions]
        else:  # a repeat, whose actions have all their words in common
            wanted = [symbols_of(predicate) for predicate in example.meaning.predicates]
            if any(symbol not in links for symbols in wanted for symbol in symbols.values()):
                return None
            ways = [{slot: example.words.index(s) for slot, s in symbols.items()} for symbols in wanted]
        return frozenset(
            (places.index(at), action, 0 if slot == NAME else slot - FIRST + 1)
            for action, way in enumerate(ways)
            for slot, at in way.items()
        )

    def vector(self, table: Table) -> np.ndarray:
        vector = np.zeros(self.table, np.float32)
        vector[tuple(np.array(list(table)).T)] = 1
        return vector.ravel()


def layout_of(examples: Sequence[Example]) -> Layout:
    predicates = [predicate for example in examples for predicate in example.meaning.predicates]
    symbols = {symbol for predicate in predicates for symbol in symbols_of(predicate).values()}
    vocabulary = sorted({word for example in examples for word in example.words})
    table = (
        max(6, *(sum(word in symbols for word in example.words) for example in examples)),
        max(2, *(len(example.meaning.predicates) for example in examples)),
        max(3, *(1 + len(predicate.arguments) for predicate in predicates)),
    )
    closed = tuple(word for word in vocabulary if word not in symbols)
    return Layout(closed, tuple(vocabulary), table, max(len(example.words) for example in examples))


def array_shapes(layout: Layout) -> dict[str, tuple[int, int]]:
    return {
        "comprehension_reservoir": (COMPREHENSION.units, COMPREHENSION.units),
        "comprehension": (COMPREHENSION.units + 1, int(np.prod(layout.table))),
        "production_reservoir": (PRODUCTION.units, PRODUCTION.units),
        "production": (PRODUCTION.units + 1, len(layout.closed) + 1),
    }


class PaperGrammar(Grammar):
    preset = "paper"

    def __init__(
        self, seed: int, examples: Callable[[], list[Example]], layout: Layout, arrays: dict[str, np.ndarray]
    ) -> None:
        super().__init__(seed, examples)
        self.layout, self.arrays = layout, arrays

    @property
    def vocabulary(self) -> Words:
        return self.layout.vocabulary

    def understand(self, words: Words) -> Understanding:
        unknown = tuple(dict.fromkeys(word for word in words if word not in self.vocabulary))
        if not 0 < len(words) <= MAX_WORDS:
            return Understanding(None, 0.0, unknown, "it is empty or too long")
        marked = [word for word in words if word not in self.layout.closed]
        activity = self._activity(words)[-1, : len(marked)]
        predicates = []
        for action in activity.swapaxes(0, 1):
            # As in the paper, a word takes only its strongest role in an action.
            kept = np.where(action == action.max(1, keepdims=True), action, 0)
            said = [marked[role.argmax()] for role in kept.T if role.max(initial=0) > THRESHOLD]
            predicates += [Predicate(said[0], tuple(said[1:]))] if said else []
        margin = min(2 * float(abs(activity - THRESHOLD).min(initial=1)), 1.0)
        meaning = Meaning(tuple(predicates)) if predicates else None
        # This network has no checks on usage, so it is trusted only with constructions that it was taught.
        taught = meaning and (self.layout.construction(words), self._shape(words, meaning)) in self._taught
        return Understanding(meaning, margin, unknown, "" if taught else "its construction was never taught")

    def learn(self, example: Example) -> None:
        """As in the paper, the networks are trained anew."""
        self.learn_all([example])

    def learn_all(self, examples: Iterable[Example]) -> None:
        newest = {example.words: example for example in examples}
        taught = [*(e for e in self.examples if e.words not in newest), *newest.values()]
        self.__dict__ = train_paper(taught, self.seed).__dict__

    def phrase(self, meaning: Meaning, form: Form = "canonical") -> Words | None:
        spoken = self._speak(meaning, form)
        return spoken[0] if spoken and self.understand(spoken[0]).meaning == meaning else None

    def listening(self, words: Words) -> Activity:
        marked = [word for word in words if word not in self.layout.closed]
        activity = self._activity(words)[-len(words) - 1 :]
        panels = {
            f"Action {action + 1}": {
                f"X{marker + 1} ({word}): {f'argument {role}' if role else 'predicate'}": line
                for marker, word in enumerate(marked[: self.layout.table[0]])
                for role, line in enumerate(activity[:, marker, action].T)
            }
            for action in range(self.layout.table[1])
        }
        return Activity((*words, "(end)"), panels)

    def speaking(self, meaning: Meaning, form: Form = "canonical") -> Activity | None:
        if (spoken := self._speak(meaning, form)) is None:
            return None
        words, activity = spoken
        steps = tuple(step for word in words for step in (word, *[""] * (2 * _HOLD - 1)))
        return Activity(steps, {"Outputs": dict(zip(self._outputs, activity[: len(steps)].T, strict=True))})

    def train_comprehension(self) -> None:
        self.arrays["comprehension_reservoir"] = COMPREHENSION.weights(self.seed)
        pairs = [(self.layout.construction(example.words), table) for example, table in self._coded]
        self.arrays["comprehension"] = _ridge(
            pairs,
            lambda batch: self._hear([construction for construction, _ in batch]),
            lambda batch: np.array([self.layout.vector(table) for _, table in batch]),
        )

    def train_production(self) -> None:
        self.arrays["production_reservoir"] = PRODUCTION.weights(self.seed)

        def squares(batch: Sequence[tuple[Words, Table]]) -> np.ndarray:
            waves = np.zeros((self.layout.longest + 1, 2 * _HOLD, len(batch), len(self._outputs)), np.float32)
            for row, (construction, _) in enumerate(batch):
                waves[range(len(construction)), :_HOLD, row, list(map(self._outputs.index, construction))] = 1
            return waves.reshape(-1, *waves.shape[2:])

        # One table can give one sentence only, so the first construction for each is the one taught.
        first = {table: self.layout.construction(example.words) for example, table in reversed(self._coded)}
        pairs = [(construction, table) for table, construction in first.items()]
        self.arrays["production"] = _ridge(pairs, lambda batch: self._mean([t for _, t in batch]), squares)

    @cached_property
    def _outputs(self) -> Words:
        return (MARKER, *self.layout.closed)

    @cached_property
    def _coded(self) -> list[tuple[Example, Table]]:
        coded = [(example, table) for example in self.examples if (table := self.layout.coded(example))]
        if not coded:
            raise LinkbotError(
                "The paper's preset needs meanings written in their sentences' own words; use the default one."
            )
        return coded

    @cached_property
    def _taught(self) -> set[tuple[Words, Table | None]]:
        return {(self.layout.construction(example.words), table) for example, table in self._coded}

    @cached_property
    def _word_weights(self) -> np.ndarray:
        """A row for each of the outputs, and a silent one."""
        weights = COMPREHENSION.input_weights(self.seed, self._outputs)
        return np.vstack([weights, np.zeros_like(weights[:1])])

    def _shape(self, words: Words, meaning: Meaning) -> Table | None:
        return self.layout.coded(Example(meaning, words))

    def _hear(self, constructions: Sequence[Words]) -> np.ndarray:
        """Sentences start late so as to end together, and a pause follows."""
        steps = max(self.layout.longest, *map(len, constructions)) + 1
        inputs = np.full((steps, len(constructions)), -1)
        for column, words in enumerate(constructions):
            inputs[-len(words) - 1 : -1, column] = [self._outputs.index(word) for word in words]
        states = COMPREHENSION.run(self.arrays["comprehension_reservoir"], self._word_weights[inputs])
        # The teacher is on from the first word, so the silence before it is left out.
        states[:, :, -1] = np.maximum.accumulate(inputs >= 0)
        return states

    def _activity(self, words: Words) -> np.ndarray:
        states = self._hear([self.layout.construction(words)])[:, 0]
        return (states @ self.arrays["comprehension"]).reshape(-1, *self.layout.table)

    def _mean(self, tables: Sequence[Table]) -> np.ndarray:
        vectors = np.array([self.layout.vector(table) for table in tables])
        drive = vectors @ PRODUCTION.input_weights(self.seed, [f"cell {n}" for n in range(vectors.shape[1])])
        drives = np.broadcast_to(drive, ((self.layout.longest + 1) * 2 * _HOLD, *drive.shape))
        return PRODUCTION.run(self.arrays["production_reservoir"], drives)

    def _speak(self, meaning: Meaning, form: Form) -> tuple[Words, np.ndarray] | None:
        """The paper is told each form's table. Here it is that of a taught sentence of the same shape."""
        canonical = is_canonical(form)
        roles = [(p.name, *p.arguments) for p in meaning.predicates]
        cells = {(action, role) for action, symbols in enumerate(roles) for role in range(len(symbols))}
        for _, table in self._coded:
            if {cell[1:] for cell in table} != cells or _in_usual_order(table) != canonical:
                continue
            marked = {(marker, roles[action][role]) for marker, action, role in table}
            if len(dict(marked)) < len(marked):
                continue
            activity = self._mean([table])[:, 0] @ self.arrays["production"]
            peaks = np.where(activity.max(1) > THRESHOLD, activity.argmax(1), -1)
            said = peaks[(peaks >= 0) & (peaks != np.r_[-1, peaks[:-1]])]
            stack = iter(symbol for _, symbol in sorted(marked))
            return tuple(self._outputs[n] if n else next(stack, MARKER) for n in said), activity
        return None


def train_paper(examples: Sequence[Example], seed: int = 0, *, speaks: bool = True) -> PaperGrammar:
    for example in examples:
        check_size(example)
    grammar = PaperGrammar(seed, lambda: list(examples), layout_of(examples), {})
    grammar.train_comprehension()
    if speaks:
        grammar.train_production()
    return grammar


def _in_usual_order(table: Table) -> bool:
    """The first action is said first, and its arguments in turn."""
    names = [marker for _, marker in sorted((action, marker) for marker, action, role in table if not role)]
    first = [m for _, m in sorted((role, m) for m, action, role in table if role and not action)]
    return names == sorted(names) and first == sorted(first)


def _ridge(
    pairs: Sequence[tuple[Words, Table]],
    states_of: Callable[[Sequence[tuple[Words, Table]]], np.ndarray],
    targets_of: Callable[[Sequence[tuple[Words, Table]]], np.ndarray],
) -> np.ndarray:
    """Least squares from sums. A construction is run once, and weighted by how often it occurs."""
    counts = dict.fromkeys(pairs, 0)
    for pair in pairs:
        counts[pair] += 1
    distinct = list(counts)
    gram = cross = np.zeros(())
    for start in range(0, len(distinct), _BATCH):
        batch = distinct[start : start + _BATCH]
        states, targets = states_of(batch), targets_of(batch)
        live = states[:, :, -1] > 0
        weights = np.broadcast_to(np.sqrt([counts[pair] for pair in batch]), live.shape)[live, None]
        rows = states[live] * weights
        gram = gram + rows.T @ rows
        cross = cross + rows.T @ (np.broadcast_to(targets, (*live.shape, targets.shape[-1]))[live] * weights)
    return np.linalg.solve(gram + RIDGE * np.eye(len(gram)), cross)


def _spectral_radius(weights: np.ndarray) -> float:
    """The mean growth under many multiplications: within 1% of the largest eigenvalue, and far quicker."""
    matrix = weights.astype(np.float32)
    vector, growths = np.ones(len(matrix), np.float32), []
    for _ in range(300):
        vector = matrix @ vector
        growths.append(np.linalg.norm(vector))
        vector /= growths[-1]
    return float(np.exp(np.log(growths[100:]).mean()))
