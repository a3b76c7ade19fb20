"""The two networks of Hinaut et al. (2014) as published: a baseline, with the paper's fixed tables.

Every word of a meaning is heard as one marker. Comprehension has an output for each pairing of the n-th
marker with a role in an action, and production has the same table as its input.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
# The paper uses the pseudo-inverse. A little ridge gives it fewer errors on the development corpora.
RIDGE = 1e-3
_HOLD = 5  # steps for which production holds a word, and then a pause
_BATCH = 64

Table = frozenset[tuple[int, int, int]]  # (marker, action, role)
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # states, how often each occurred, and its summed targets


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

    def step(self, weights: np.ndarray, state: np.ndarray, drive: np.ndarray) -> np.ndarray:
        return state + self.leak * (np.tanh(state @ weights + drive) - state)

    def run(self, weights: np.ndarray, drives: np.ndarray) -> np.ndarray:
        """The state after each drive, from rest."""
        states = np.empty(drives.shape, np.float32)
        state = np.zeros(drives.shape[1:], np.float32)
        for step, drive in enumerate(drives):
            state = states[step] = self.step(weights, state, drive)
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

    @property
    def idioms(self) -> list[Example]:
        coded = {example for example, _ in self._coded}
        return [example for example in self.examples if example not in coded]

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
        activity = self._activity(words)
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
        self.arrays["comprehension"] = _ridge(self._comprehension_rows())

    def train_production(self) -> None:
        self.arrays["production_reservoir"] = PRODUCTION.weights(self.seed)
        self.arrays["production"] = _ridge(self._production_rows())

    def _comprehension_rows(self) -> Iterator[Rows]:
        """The teacher is on from the first word. Sentences that start alike share those states."""
        inputs = [self._inputs(example.words) for example, _ in self._coded]
        targets = np.array([self.layout.vector(table) for _, table in self._coded])
        states, nodes = np.zeros((1, COMPREHENSION.units), np.float32), [0] * len(inputs)
        for step in range(max(map(len, inputs))):
            live = [row for row, heard in enumerate(inputs) if step < len(heard)]
            branches: dict[tuple[int, int], int] = {}
            for row in live:
                nodes[row] = branches.setdefault((nodes[row], inputs[row][step]), len(branches))
            parents, words = np.array(list(branches)).T
            weights = self.arrays["comprehension_reservoir"]
            states = COMPREHENSION.step(weights, states[parents], self._word_weights[words])
            reached, sums = (
                [nodes[row] for row in live],
                np.zeros((len(states), targets.shape[1]), np.float32),
            )
            np.add.at(sums, reached, targets[live])
            yield states, np.bincount(reached), sums

    def _production_rows(self) -> Iterator[Rows]:
        """Each word is a square wave. One table can give one sentence only, so its first is taught."""
        first = list({table: example for example, table in reversed(self._coded)}.items())
        for start in range(0, len(first), _BATCH):
            batch = first[start : start + _BATCH]
            waves = np.zeros((self.layout.longest + 1, 2 * _HOLD, len(batch), len(self._outputs)), np.float32)
            for row, (_, example) in enumerate(batch):
                waves[range(len(example.words)), :_HOLD, row, self._inputs(example.words)[:-1]] = 1
            states = self._mean([table for table, _ in batch]).reshape(-1, PRODUCTION.units)
            yield states, np.ones(len(states)), waves.reshape(len(states), -1)

    @cached_property
    def _outputs(self) -> Words:
        return (MARKER, *self.layout.closed)

    @cached_property
    def _coded(self) -> list[tuple[Example, Table]]:
        coded = [(example, table) for example in self.examples if (table := self.layout.coded(example))]
        if not coded:
            raise LinkbotError(
                "The paper's preset needs meanings written in their sentences' own words; use `tuned`."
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

    def _inputs(self, words: Words) -> list[int]:
        """A pause ends the sentence."""
        return [*map(self._outputs.index, self.layout.construction(words)), -1]

    def _activity(self, words: Words) -> np.ndarray:
        drives = self._word_weights[self._inputs(words)]
        states = COMPREHENSION.run(self.arrays["comprehension_reservoir"], drives)
        return (_with_bias(states) @ self.arrays["comprehension"]).reshape(-1, *self.layout.table)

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
            activity = _with_bias(self._mean([table])[:, 0]) @ self.arrays["production"]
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


def _with_bias(states: np.ndarray) -> np.ndarray:
    return np.hstack([states, np.ones((len(states), 1))])


def _ridge(parts: Iterable[Rows]) -> np.ndarray:
    gram = cross = np.zeros(())
    for states, counts, sums in parts:
        rows = _with_bias(states)
        cross = cross + rows.T @ sums
        rows *= np.sqrt(counts)[:, None]
        gram = gram + rows.T @ rows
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
