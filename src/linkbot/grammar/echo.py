"""linkbot's own grammar: comprehension, production, the checks on usage, and lessons."""

import itertools
import math
import random
from collections.abc import Callable, Iterator

import numpy as np

from linkbot.grammar.alignment import NAME, SLOTS, TIMES, align, symbols_of
from linkbot.grammar.calibration import Weights, confidence, evidence
from linkbot.grammar.comprehension import guess_of
from linkbot.grammar.decoding import Reading, meaning_of
from linkbot.grammar.lessons import Lessons, construction_of
from linkbot.grammar.lexicon import Lexicon, typical_token
from linkbot.grammar.linking import find_links
from linkbot.grammar.model import (
    MAX_ACTIONS,
    MAX_WORDS,
    Activity,
    Form,
    Grammar,
    Understanding,
    check_size,
    is_canonical,
)
from linkbot.grammar.production import BACK, END, ONWARD, WORDS, Draft, Production
from linkbot.grammar.reader import Aligned, Reader
from linkbot.grammar.usage import Usage
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words, split_words

SURE = 0.8  # the confidence from which the robot acts without asking
# What a word says stays open to revision until it has been heard this often: in the corpus, or in all.
_SETTLED_BY_CORPUS, _SETTLED = 4, 24
# Known sentences that are rehearsed with a lesson: ones like it, and any others.
_SIMILAR, _OTHERS = 5, 9


class EchoGrammar(Grammar):
    preset = "tuned"

    def __init__(
        self,
        examples: Callable[[], list[Example]],
        reader: Reader,
        usage: Usage,
        production: Production,
        calibration: Weights,
        lessons: Lessons,
    ) -> None:
        super().__init__(reader.network.seed, examples)
        self.reader, self.usage, self.production = reader, usage, production
        self.calibration, self.lessons = calibration, lessons

    @property
    def lexicon(self) -> Lexicon:
        return self.reader.lexicon

    @property
    def vocabulary(self) -> Words:
        return tuple(sorted(self.lexicon.seen))

    @property
    def idioms(self) -> list[Example]:
        return [construction.example for construction in self.lessons if not construction.open]

    def understand(self, words: Words) -> Understanding:
        words = tuple(words)
        unknown = tuple(dict.fromkeys(word for word in words if word not in self.lexicon.seen))
        if len(words) > MAX_WORDS:
            return Understanding(None, 0.0, unknown, f"it has more than {MAX_WORDS} words")
        if taught := self.lessons.meaning_of(words, self.lexicon):
            return Understanding(taught, 1.0)
        reading = self.reader.read(words) if words else None
        if reading is None:
            return Understanding(None, 0.0, unknown, "it names no action")
        doubt, signs = self.weigh(words, reading)
        chance = confidence(self.calibration, signs)
        if not doubt and (chance < SURE or reading.share < 0.6):
            doubt = "it could mean something else"
        return Understanding(meaning_of(reading.actions, self.lexicon), chance, unknown, doubt)

    def weigh(self, words: Words, reading: Reading) -> tuple[str, tuple[float, ...]]:
        """What speaks against a reading, and the evidence on which its confidence rests."""
        for word in words:
            if word not in self.lexicon.seen:
                return f'"{word}" was never taught', evidence(reading, unknown=True, doubted=False)
        doubt = self.usage.doubt(words, reading.actions, self.lexicon)
        return doubt, evidence(reading, unknown=False, doubted=bool(doubt))

    def learn(self, example: Example) -> None:
        check_size(example)
        self._revise_words(example)
        self.lessons.add(construction_of(example, self.lexicon))
        if actions := align(example, self.lexicon.senses):
            self.usage.note(example.words, actions, self.lexicon)
            self.reader.rehearse((example, actions), self._reminders(example))
        self.examples.append(example)

    def phrase(self, meaning: Meaning, form: Form = "canonical") -> Words | None:
        canonical = is_canonical(form)
        taught = (
            w for w in self.lessons.sentences_for(meaning, self.lexicon) if self._says(w, meaning, canonical)
        )
        made = (_words(draft) for draft in self._drafts(meaning, canonical))
        return next(itertools.chain(taught, made), None)

    def listening(self, words: Words) -> Activity:
        panels: dict[str, dict[str, np.ndarray]] = {}
        for step in range(len(words)):
            reading = self.reader.read(words[: step + 1])
            for number, pointers in enumerate(reading.activity if reading else (), 1):
                lines = panels.setdefault(f"Action {number}", {})
                for slot, chances in pointers.items():
                    for at, chance in chances.items():
                        lines.setdefault(f"{words[at]}: {_slot_name(slot)}", np.zeros(len(words)))[step] += (
                            chance
                        )
        return Activity(words, panels)

    def speaking(self, meaning: Meaning, form: Form = "canonical") -> Activity | None:
        canonical = is_canonical(form)
        draft = next(self._drafts(meaning, canonical), None)
        if draft is None:
            return None
        moves = {ONWARD: "(next action)", BACK: "(last action)", END: "(end)"}
        names = [f"[{_slot_name(slot)}]" for slot in range(SLOTS)] + [moves[n] for n in range(SLOTS, WORDS)]
        chances = self.production.activity(meaning, canonical, draft, self.lexicon)
        words = iter(draft.words)
        steps = tuple(moves.get(output) or next(words) for output in draft.outputs)
        return Activity(steps, {"Outputs": dict(zip(names + self.production.words, chances.T, strict=True))})

    def _drafts(self, meaning: Meaning, canonical: bool) -> Iterator[Draft]:
        """Sentences that parse back. Those that the robot would itself be sure of come first."""
        predicates = meaning.predicates
        if not 0 < len(predicates) <= MAX_ACTIONS or any(max(symbols_of(p)) >= SLOTS for p in predicates):
            return
        doubted = []
        # Parsing back an untaught word is slow, and rewording the rest seldom makes it come out right.
        taught = all(symbol in self.lexicon.slots for p in predicates for symbol in symbols_of(p).values())
        for width in (4, 24) if taught else (4,):
            for draft in itertools.islice(
                self.production.sentences(meaning, canonical, self.lexicon, width), width
            ):
                if self._says(_words(draft), meaning, canonical):
                    understood = self.understand(_words(draft))
                    if understood.sure or understood.unknown:
                        yield draft
                    else:
                        doubted.append(draft)
        yield from doubted

    def _says(self, words: Words, meaning: Meaning, canonical: bool) -> bool:
        if self.understand(words).meaning != meaning:
            return False
        links = {word: self.lexicon.senses.get(word, (word,)) for word in words}
        actions = align(Example(meaning, words), links)
        return (actions is None or self.production.is_canonical(actions)) == canonical

    def _revise_words(self, example: Example) -> None:
        """Count a lesson in, and decide anew what its unsettled words say, from all their sentences."""
        lexicon = self.lexicon
        unsettled = {
            word
            for word in example.words
            if (seen := lexicon.seen.get(word, 0)) < _SETTLED
            and seen - sum(lesson.example.words.count(word) for lesson in self.lessons) < _SETTLED_BY_CORPUS
        }
        self.examples[:] = [other for other in self.examples if other.words != example.words]
        related = (
            [other for other in self.examples if not unsettled.isdisjoint(other.words)] if unsettled else []
        )
        kinds = dict(zip(example.words, np.exp(self.reader.guesser.kinds(example.words)), strict=True))
        slots = {s: slot for p in example.meaning.predicates for slot, s in symbols_of(p).items()}

        def hint(word: str, symbol: str) -> float:
            known = word in kinds and symbol in slots
            return 2 * float(kinds[word][guess_of(typical_token((slots[symbol],)))]) if known else 0.0

        settled = {word: senses for word, senses in lexicon.senses.items() if word not in unsettled}
        links = find_links([*related, example], settled, unsettled.__contains__, hint)
        for word in unsettled:
            lexicon.forget(word)
        for other in related:
            lexicon.count(other, align(other, links), only=unsettled)
        lexicon.count(example, align(example, links))
        self.reader.forget_counts()

    def _reminders(self, example: Example) -> list[Aligned]:
        chance = random.Random(f"{self.seed} {len(self.examples)}")
        pool = chance.sample(self.examples, min(len(self.examples), 200))
        weights = {word: 1 / math.sqrt(self.lexicon.seen[word]) for word in example.words}
        pool.sort(
            key=lambda other: (
                -sum(weights.get(word, 0) for word in set(other.words)) / len(other.words) ** 0.5
            )
        )
        picked = pool[:_SIMILAR] + chance.sample(pool[_SIMILAR:], min(_OTHERS, len(pool[_SIMILAR:])))
        return [(other, actions) for other in picked if (actions := align(other, self.lexicon.senses))]


def _words(draft: Draft) -> Words:
    return split_words(" ".join(draft.words))


def _slot_name(slot: int) -> str:
    return {NAME: "predicate", TIMES: "repeat"}.get(slot) or f"argument {slot - TIMES}"
