"""Whether a parse uses its words as the corpus did. If not, the robot asks, however sure the network is.

The network passes over words that it has no role for, and one of those may be "don't". So they are trusted
only in the very runs in which they were taught: "if you don't mind" vouches for no other "don't".
"""

from dataclasses import dataclass, field

from linkbot.grammar.frames.spans import Parse
from linkbot.grammar.negation import negates
from linkbot.values.words import Words


@dataclass
class Usage:
    words: set[str] = field(default_factory=set)
    verbs: set[tuple[str, str]] = field(default_factory=set)  # each with a frame that it has said
    asides: set[tuple[str, Words]] = field(default_factory=set)  # each after its verb, or after none
    in_arguments: set[str] = field(default_factory=set)
    bare_frames: set[str] = field(default_factory=set)

    def note(self, parse: Parse, asides: bool = True) -> None:
        self.verbs.update((parse.tokens[frame.verb], frame.name) for frame in parse.frames)
        self.in_arguments.update(parse.argument_tokens)
        self.bare_frames.update(frame.name for frame in parse.frames if not frame.spans)
        # "Before" reorders frames, and the network cannot, so such a sentence vouches for no aside.
        if asides and parse.in_order:
            self.asides.update((verb, run) for verb, run in parse.asides if not all(map(negates, run)))

    def doubt(self, parse: Parse) -> str:
        for frame in parse.frames:
            verb = parse.tokens[frame.verb]
            if (verb, frame.name) not in self.verbs:
                return f'"{verb}" was never taught as {frame.name}'
            if not frame.spans and frame.name not in self.bare_frames:
                return f'"{verb}" was taught only with arguments'
        for verb, aside in parse.asides:
            if not self._trusts(verb, aside):
                return f'"{" ".join(aside)}" has no place in the meaning'
        if strangers := [token for token in parse.argument_tokens if token not in self.in_arguments]:
            return f'"{strangers[0]}" was taught in another role'
        return ""

    def _trusts(self, verb: str, aside: Words) -> bool:
        """Whether it is a row of taught asides."""
        ends = {0}
        for end in range(1, len(aside) + 1):
            runs = (aside[start:end] for start in ends)
            if (verb, aside[:end]) in self.asides or any(("", run) in self.asides for run in runs):
                ends.add(end)
        return len(aside) in ends
