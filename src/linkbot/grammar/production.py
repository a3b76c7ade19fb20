"""The network that says a meaning, word by word, hearing its own last word.

It attends to one action at a time. At each step its readout picks a glue word, a slot of that action, a
move to the next or the last action, or the end. So a sentence can have any number of actions.
"""

import heapq
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linkbot.grammar.alignment import FIRST, NAME, SLOTS, TIMES, Action, runs_of, symbols_of, times_symbol
from linkbot.grammar.lexicon import Lexicon
from linkbot.grammar.reader import Aligned
from linkbot.grammar.readout import Choices, fit, log_softmax
from linkbot.grammar.reservoir import code, recurrent_weights
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words

UNITS = 640
# The outputs: a slot each, these three, and then the words.
ONWARD, BACK, END, WORDS = range(SLOTS, SLOTS + 4)

_BANKS = 4
_LEAK = np.repeat(np.array([1.0, 1.0, 0.7, 0.4], np.float32), UNITS // _BANKS)
_MOST_WORDS = 300
_MOST_EXAMPLES = 1200
_MOST_GLUE = 10  # in a row

Plan = Sequence[dict[int, str]]  # each action's symbols by slot


class Draft(NamedTuple):
    """A sentence under way."""

    words: Words = ()
    outputs: tuple[int, ...] = ()
    action: int = 0
    said: frozenset[tuple[int, int]] = frozenset()  # (action, slot)
    heard: str = "start"

    def after(self, output: int, word: str = "") -> "Draft":
        action = self.action + (output == ONWARD) - (output == BACK)
        said = self.said | {(action, output)} if output < SLOTS else self.said
        # An argument is heard chiefly as its slot, so that a construction holds for every object.
        heard = f"word {word}" if word and not FIRST <= output < SLOTS else f"output {output}"
        return Draft(
            (*self.words, word) if word else self.words, (*self.outputs, output), action, said, heard
        )


def order_of(action: Action) -> tuple[int, ...]:
    return tuple(sorted((slot for slot in action.places if slot != TIMES), key=action.places.__getitem__))


@dataclass
class Production:
    seed: int
    words: list[str]
    glue: int  # how many of the words, from the first on, may be said without filling a slot
    orders: dict[str, tuple[int, ...]]  # the canonical order of slots, by predicate name and arity
    readout: np.ndarray

    def is_canonical(self, actions: Sequence[Action]) -> bool:
        """Actions are said as they are done, and the first has its words in their usual order."""
        anchors = [action.anchor for action in actions]
        order = order_of(actions[0])
        usual = self.orders.get(_frame(actions[0]), order if _in_turn(order) else None)
        return anchors == sorted(anchors) and order == usual

    def sentences(self, meaning: Meaning, canonical: bool, lexicon: Lexicon, width: int) -> Iterator[Draft]:
        """Finished drafts from a beam search, the likeliest first."""
        plan = _plan(meaning, lexicon)
        beam = [(0.0, Draft(), np.zeros(UNITS, np.float32))]
        finished: list[tuple[float, Draft]] = []
        while beam or finished:
            while finished and (not beam or -finished[0][0] >= beam[0][0]):
                yield heapq.heappop(finished)[1]
            if not beam:
                return
            drives = np.array([self._drive(plan, canonical, draft) for _, draft, _ in beam])
            states = self._step(np.array([state for _, _, state in beam]), drives)
            grown = []
            for (score, draft, _), state, activity in zip(beam, states, states @ self.readout.T, strict=True):
                for chance, longer in self._continuations(plan, draft, activity, lexicon):
                    if longer.outputs[-1] == END:
                        heapq.heappush(finished, (-score - chance, longer))
                    else:
                        grown.append((score + chance, longer, state))
            beam = heapq.nlargest(width, grown, key=lambda entry: entry[0])

    def activity(self, meaning: Meaning, canonical: bool, draft: Draft, lexicon: Lexicon) -> np.ndarray:
        """The probability of each output at each step of a finished draft."""
        plan, words = _plan(meaning, lexicon), iter(draft.words)
        steps = [(output, "" if SLOTS <= output < WORDS else next(words)) for output in draft.outputs]
        states, drafts = self._states([(plan, canonical, steps)])
        chances = np.zeros((len(steps), len(self.readout)))
        for row, (scores, before) in enumerate(zip(states @ self.readout.T, drafts, strict=True)):
            options = self._options(plan, before)
            chances[row, options] = np.exp(log_softmax(scores[options]))
        return chances

    def train(self, aligned: Sequence[Aligned], lexicon: Lexicon) -> None:
        lessons = []
        for example, actions in aligned:
            if steps := self._steps(example.words, actions):
                lessons.append(([action.symbols for action in actions], self.is_canonical(actions), steps))
        if not lessons:
            return
        states, drafts = self._states(lessons)
        choices = Choices()
        taken = [(plan, *step) for plan, _, steps in lessons for step in steps]
        for row, (draft, (plan, output, word)) in enumerate(zip(drafts, taken, strict=True)):
            first = row * len(self.readout)
            options = self._options(plan, draft)
            if output in options:
                choices.add([first + option for option in options], options.index(output))
            if output < SLOTS and word in (forms := self._forms(plan[draft.action][output], lexicon)):
                choices.add([first + self._numbers.get(form, 0) for form in forms], forms.index(word))
        self.readout = fit(self.readout, states, choices, 1.5, 50)

    @cached_property
    def _weights(self) -> np.ndarray:
        return recurrent_weights(self.seed, "production", _BANKS, UNITS // _BANKS, 0.7)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, WORDS)}

    def _step(self, states: np.ndarray, drives: np.ndarray) -> np.ndarray:
        echo = states.reshape(len(states), _BANKS, -1).swapaxes(0, 1) @ self._weights
        return states + _LEAK * (np.tanh(echo.swapaxes(0, 1).reshape(len(states), -1) + drives) - states)

    def _states(
        self, lessons: Sequence[tuple[Plan, bool, Sequence[tuple[int, str]]]]
    ) -> tuple[np.ndarray, list[Draft]]:
        """The state and the draft before every step, sentence after sentence."""
        drafts, drives = [], []
        for plan, canonical, steps in lessons:
            draft = Draft()
            for step in steps:
                drafts.append(draft)
                drives.append(self._drive(plan, canonical, draft))
                draft = draft.after(*step)
        states = np.array(drives)
        depth = np.array([len(draft.outputs) for draft in drafts])
        for level in range(depth.max() + 1):
            rows = np.flatnonzero(depth == level)
            states[rows] = self._step(states[rows - 1] * (level > 0), states[rows])
        return states, drafts

    def _drive(self, plan: Plan, canonical: bool, draft: Draft) -> np.ndarray:
        index = draft.action
        symbols = plan[index]
        cues = [(draft.heard, 0.9), (f"canonical {canonical}", 0.4)]
        if draft.outputs and FIRST <= draft.outputs[-1] < SLOTS:
            cues.append((f"word {draft.words[-1]}", 0.6))
        cues += [(f"slot {slot} said {(index, slot) in draft.said}", 0.3) for slot in symbols]
        # The name and the arguments are heard faintly, for prepositions and genders.
        cues += [(f"symbol {slot} {s}", 0.3 if slot == NAME else 0.15) for slot, s in symbols.items()]
        for side in (-1, 1):
            if 0 <= index + side < len(plan):
                begun = any(action == index + side for action, _ in draft.said)
                cues.append((f"neighbour {side} begun {begun}", 0.35))
                cues += [
                    (
                        f"neighbour {side} shares {slot} {other} said {(index + side, other) in draft.said}",
                        0.25,
                    )
                    for slot, symbol in symbols.items()
                    for other, theirs in plan[index + side].items()
                    if symbol == theirs
                ]
        return np.array([share for _, share in cues], np.float32) @ [
            code(self.seed, c, UNITS) for c, _ in cues
        ]

    def _options(self, plan: Plan, draft: Draft) -> list[int]:
        index, last = draft.action, draft.outputs[-1] if draft.outputs else NAME
        options = [slot for slot in plan[index] if (index, slot) not in draft.said]
        if len(draft.outputs) < _MOST_GLUE or min(draft.outputs[-_MOST_GLUE:]) < SLOTS:
            options += range(WORDS, WORDS + self.glue)
        if last < SLOTS or last in (ONWARD, BACK):
            options += [ONWARD] * (index + 1 < len(plan) and last != BACK) + [BACK] * (
                index > 0 and last != ONWARD
            )
        said = {plan[action][slot] for action, slot in draft.said}
        begun = {action for action, _ in draft.said}
        if len(begun) == len(plan) and all(said.issuperset(symbols.values()) for symbols in plan):
            options.append(END)
        return options

    def _forms(self, symbol: str, lexicon: Lexicon) -> list[str]:
        words = lexicon.words_for(symbol)
        return [word for word in words if word in self._numbers] or words[:1]

    def _continuations(
        self, plan: Plan, draft: Draft, activity: np.ndarray, lexicon: Lexicon
    ) -> Iterator[tuple[float, Draft]]:
        options = self._options(plan, draft)
        if not options:
            return
        chances = log_softmax(activity[options])
        for choice in np.argsort(-chances)[:5].tolist():
            output, chance = options[choice], float(chances[choice])
            if output >= SLOTS:
                yield chance, draft.after(output, self.words[output - WORDS] if output >= WORDS else "")
                continue
            # Synonyms share one slot's chance, so the usual one stands for them all.
            forms = self._forms(plan[draft.action][output], lexicon)
            yield (
                chance,
                draft.after(output, max(forms, key=lambda form: activity[self._numbers.get(form, 0)])),
            )

    def _steps(self, words: Words, actions: Sequence[Action]) -> list[tuple[int, str]] | None:
        """The outputs that say a sentence. A shared word belongs to the nearest action."""
        steps: list[tuple[int, str]] = []
        glue: list[tuple[int, str]] = []
        current = 0
        for at, word in enumerate(words):
            owners = [
                (abs(action.anchor - at), index, slot)
                for index, action in enumerate(actions)
                for slot, place in action.places.items()
                if place == at
            ]
            if owners:
                _, index, slot = min(owners)
                steps += (
                    [(ONWARD if index > current else BACK, "")] * abs(index - current) + glue + [(slot, word)]
                )
                current, glue = index, []
            elif WORDS <= self._numbers.get(word, 0) < WORDS + self.glue:
                glue.append((self._numbers[word], word))
            else:
                return None
        return [*steps, *glue, (END, "")]


def train_production(aligned: Sequence[Aligned], lexicon: Lexicon, seed: int) -> Production:
    if len(aligned) > _MOST_EXAMPLES:
        aligned = random.Random(seed).sample(list(aligned), _MOST_EXAMPLES)
    common = Counter(word for example, _ in aligned for word in example.words).most_common(_MOST_WORDS)
    glue = [word for word, _ in common if lexicon.use(word) < 0.9]
    words = glue + [word for word, _ in common if word not in glue]
    usual = _usual_orders(aligned)
    production = Production(seed, words, len(glue), usual, np.zeros((WORDS + len(words), UNITS), np.float32))
    production.train(aligned, lexicon)
    return production


def _usual_orders(aligned: Sequence[Aligned]) -> dict[str, tuple[int, ...]]:
    """Of the orders that keep the arguments in turn: a frame's commonest, with the language's as a guide."""
    counts: Counter[tuple[str, tuple[int, ...]]] = Counter()
    openers: Counter[int] = Counter()
    for _, actions in aligned:
        first = min(actions, key=lambda action: action.anchor)
        if _in_turn(order := order_of(first)):
            counts[_frame(first), order] += 1
            openers[order[0]] += 1
    return dict(sorted(counts, key=lambda entry: -counts[entry] * openers[entry[1][0]])[::-1])


def _frame(action: Action) -> str:
    return f"{action.symbols[NAME]}/{sum(slot >= FIRST for slot in action.symbols)}"


def _in_turn(order: Sequence[int]) -> bool:
    arguments = [slot for slot in order if slot >= FIRST]
    return arguments == sorted(arguments)


def _plan(meaning: Meaning, lexicon: Lexicon) -> Plan:
    plan = []
    for predicate, times in runs_of(meaning):
        sayable = times_symbol(times) in lexicon.slots
        plan += [symbols_of(predicate, times)] if sayable else [symbols_of(predicate)] * times
    return plan
