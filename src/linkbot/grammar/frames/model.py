"""The grammar of frames."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from linkbot.grammar.frames.company import company
from linkbot.grammar.frames.encoder_store import load_encoder
from linkbot.grammar.frames.network import Network
from linkbot.grammar.frames.spans import Parse, align, tokenise, verbs_of
from linkbot.grammar.frames.usage import Usage
from linkbot.grammar.model import Activity, Form, Grammar, Understanding, check_size
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.ngrams import USUAL_COST, Ngrams
from linkbot.values.words import Words, split_words

SURE = 0.8
MAX_WORDS, MAX_FRAMES = 80, 12  # the work grows with their product


class FrameGrammar(Grammar):
    preset = "frames"

    def __init__(
        self,
        seed: int,
        examples: Callable[[], list[Example]],
        network: Network,
        usage: Usage,
        by_heart: dict[Words, Meaning],
    ) -> None:
        super().__init__(seed, examples)
        self.network, self.usage, self.by_heart = network, usage, by_heart
        self._encoder = load_encoder()
        self._last: tuple[Parse, float] | None = None

    @property
    def vocabulary(self) -> Words:
        return tuple(sorted(self.usage.words))

    @property
    def idioms(self) -> list[Example]:
        return [example for example, parse in zip(self.examples, self._parses, strict=True) if not parse]

    def understand(self, words: Words) -> Understanding:
        if words in self.by_heart:
            return Understanding(self.by_heart[words], 1.0)
        if not 0 < len(words) <= MAX_WORDS:
            return Understanding(None, doubt=f"a sentence has 1 to {MAX_WORDS} words")
        parse, confidence = self._parse(words)
        unknown = tuple(dict.fromkeys(token for token in parse.tokens if token not in self.usage.words))
        doubt = f'"{unknown[0]}" was never taught' if unknown else self.usage.doubt(parse)
        if not doubt and confidence < SURE:
            doubt = "another reading is nearly as likely"
        return Understanding(parse.meaning, confidence, unknown, doubt)

    def fit(self, words: Words) -> float:
        if not 0 < len(words) <= MAX_WORDS:
            return 0.0
        return self._company.log_probability(company(self._parse(words)[0])) + USUAL_COST * len(words)

    def learn(self, example: Example) -> None:
        from linkbot.grammar.frames.fitting import fit_lesson  # parsing starts sooner without SciPy

        check_size(example)
        spelt = {name.lower(): name for name in self.network.states.frames}
        named = (replace(p, name=spelt.get(p.name.lower(), p.name)) for p in example.meaning.predicates)
        example = replace(example, meaning=Meaning(tuple(named)))
        (parse,) = align([example], verbs_of(self._parses))
        self._parses.append(parse)
        self.examples.append(example)
        self.by_heart[example.words], self._last = example.meaning, None
        self.usage.words.update(tokenise(example.words))
        if parse and all(map(self.network.states.has, parse.frames)):
            fit_lesson(self.network, parse, self._encoder.encode([parse.tokens])[0])
            self.usage.note(parse, asides=False)  # the word that a lesson passes over may be "don't"

    def phrase(self, meaning: Meaning, form: Form = "canonical") -> Words | None:
        """Each frame's likeliest verb that parses back, before its arguments or among them."""
        clauses = []
        for predicate in meaning.predicates if form == "canonical" else ():
            verbs = [
                word for (word, name), _ in verbs_of(self._parses).most_common() if name == predicate.name
            ]
            said = predicate.arguments
            options = (
                split_words(" ".join((*said[:place], verb, *said[place:])))
                for verb in verbs[:8]
                for place in range(min(len(said), 1) + 1)
            )
            alone = Meaning((predicate,))
            clauses.append(next((each for each in options if self.understand(each).meaning == alone), ()))
        words = split_words(f" {self.network.cues.joiner} ".join(map(" ".join, clauses)))
        return words if words and self.understand(words).meaning == meaning else None

    def listening(self, words: Words) -> Activity:
        parse = self._parse(words[:MAX_WORDS])[0]
        places = np.arange(len(parse.tokens))
        panels = {
            f"{number} {frame.name}": {"verb": 1.0 * (places == frame.verb)}
            | {span.role: 1.0 * ((span.start <= places) & (places < span.end)) for span in frame.spans}
            for number, frame in enumerate(parse.frames, 1)
        }
        return Activity(parse.tokens, panels)

    def speaking(self, meaning: Meaning, form: Form = "canonical") -> Activity | None:
        words = self.phrase(meaning, form)
        return self.listening(words) if words else None

    def _parse(self, words: Words) -> tuple[Parse, float]:
        tokens = tokenise(words)
        if self._last is None or self._last[0].tokens != tokens:
            self._last = self.network.parse(tokens, self._encoder.encode([tokens])[0], MAX_FRAMES)
        return self._last

    @cached_property
    def _parses(self) -> list[Parse | None]:
        return align(self.examples)

    @cached_property
    def _company(self) -> Ngrams:
        return Ngrams(seen for parse in self._parses if parse for seen in company(parse))
