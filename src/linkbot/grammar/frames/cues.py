"""What the readouts are told about each word beside its vector: the words around it, and its verb."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from linkbot.grammar.frames.spans import Parse
from linkbot.values.words import Words

Rows = list[list[str]]  # the cues of each word

_EDGE, _OPEN, _VERB = "#", "*", "!"
_HORIZON = 11  # words


@dataclass(frozen=True)
class Cues:
    markers: frozenset[str]  # words that shape a sentence: "to", "the", "please"
    joiner: str  # the commonest word between two frames: "and"

    @classmethod
    def of(cls, parses: Sequence[Parse]) -> "Cues":
        openers = Counter(p.tokens[span.start] for p in parses for frame in p.frames for span in frame.spans)
        openers.update(word for parse in parses for _, aside in parse.asides for word in aside)
        markers = {word for word, count in openers.items() if count >= 2}
        # "Of" opens no argument, but mostly stands before a word that does.
        said = Counter(word for parse in parses for word in parse.tokens)
        leads = Counter(word for p in parses for word, after in pairwise(p.tokens) if after in markers)
        verbs = {parse.tokens[frame.verb] for parse in parses for frame in parse.frames}
        markers |= {word for word, n in leads.items() if n >= max(20, 0.8 * said[word])} - verbs
        joiners = Counter(p.tokens[frame.verb - 1] for p in parses for frame in p.frames[1:])
        return cls(frozenset(markers), max(joiners, key=joiners.__getitem__, default=""))

    def of_verbs(self, tokens: Words) -> Rows:
        """For whether each word says a frame, and which: "take" with a later "to" is no plain taking."""
        padded = (_EDGE, _EDGE, *tokens, _EDGE, _EDGE)
        rows = []
        for at, word in enumerate(tokens):
            far_left, left, _, right, far_right = padded[at : at + 5]
            row = ["bias", f"is {word}", verb_cue(word), f"-1 {left}", f"+1 {right}", f"-2 {far_left}"]
            row += [f"+2 {far_right}", f"w+1 {word} {right}", f"w-1 {word} {left}", f"w+2 {word} {far_right}"]
            row.append(f"end {word} {tokens[-1]}")
            ahead = tokens[at + 1 : at + 1 + _HORIZON]
            clause = [*ahead[:2], *takewhile(lambda later: later != self.joiner, ahead[2:])]
            for later, count in Counter(filter(self.markers.__contains__, clause)).items():
                row += [f"later {who} {later} {n}" for n in range(count) for who in (_OPEN, word)]
            rows.append(row)
        return rows

    def of_roles(self, tokens: Words, verb: int, verbs: Sequence[int]) -> tuple[Rows, Rows]:
        """For each word's role beside one verb: the cues that all frames share, and each frame's own."""
        shapes = [_VERB if at in verbs else w if w in self.markers else _OPEN for at, w in enumerate(tokens)]
        padded, padded_shapes = (_EDGE, *tokens, _EDGE), (_EDGE, _EDGE, *shapes, _EDGE, _EDGE)
        shared, own = [], []
        for at in range(len(tokens)):
            left, word, right = padded[at : at + 3]
            far_before, before, shape, after, far_after = padded_shapes[at : at + 5]
            crossed = min(2, sum(min(at, verb) < other < max(at, verb) for other in verbs))
            side, distance = f"{at > verb:d}{crossed}", _coarse(at - verb)
            following = min((other for other in verbs if other > at), default=len(tokens) + 4)
            room = min(following - at, 4)
            row = [f"side {side}", f"d {distance} {crossed}", f"is {word}", f"sw {side} {word}"]
            row += [f"-1 {left}", f"+1 {right}", f"-2 {far_before}", f"+2 {far_after}"]
            row += [f"w-1 {left} {word}", f"w+1 {word} {right}", f"s-1 {side} {before} {shape}"]
            row += [f"s+1 {side} {shape} {after}", f"s3 {before} {shape} {after}", f"ds {distance} {shape}"]
            row += [f"s+2 {shape} {after} {far_after}", f"room {side} {room}", f"rs {room} {shape}"]
            row.append(f"verb {tokens[verb]} {side} {shape}")
            own.append([f"side {side}", f"s {side} {shape}", f"d {distance}"])
            if at > verb and not crossed and shape != _OPEN:
                # Of "on the bed in the studio", which phrase opens the Goal depends on the other.
                earlier = [each for each in shapes[verb + 1 : at] if each != _OPEN]
                later = [each for each in shapes[at + 1 : following] if each != _OPEN]
                row += [f"earlier {shape} {each}" for each in dict.fromkeys(earlier)]
                row += [f"later {shape} {each}" for each in dict.fromkeys(later)]
                own[-1] += [f"later {shape} {min(len(later), 3)}", f"earlier {min(len(earlier), 4)}"]
            shared.append(row)
        return shared, own


def verb_cue(word: str) -> str:
    return f"verb {word}"


def _coarse(distance: int) -> int:
    size = abs(distance)
    return (size if size < 4 else 4 if size < 7 else 7) * (1 if distance > 0 else -1)
