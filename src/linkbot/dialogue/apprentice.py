"""The user names a motion and shows it: by guiding the limp arms, or by steering them with a stick."""

import math
from collections.abc import Callable
from functools import partial

from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.grounding import UNMEASURED
from linkbot.dialogue.lessons import COMMANDS, Lessons
from linkbot.dialogue.phrases import listed
from linkbot.storage.shown_motions import ShownMotions
from linkbot.values.episode import Motion
from linkbot.values.errors import RefusalError
from linkbot.values.event import Event
from linkbot.values.words import Words

REPEATS = 3
MOST_WORDS = 12
_TIME_TO_HOLD = 3.0  # seconds between the warning and the arms going limp


class Apprentice:
    def __init__(
        self, talk: Conversation, lessons: Lessons, shown: ShownMotions, reload: Callable[[], None]
    ) -> None:
        """`reload` brings the dialogue's words up to date with the model files."""
        self._talk, self._lessons, self.shown, self._reload = talk, lessons, shown, reload
        self.can_relax = self.by_stick = False
        self.name: Words = ()  # of the motion that is being shown
        self.last_shown: tuple[float, Words] = (-math.inf, ())
        self._kept = 0
        self._limp_at = math.inf
        self._astray = False  # a stick may have left the arms away from rest
        if not lessons.frozen and shown.out_of_date():
            shown.train()  # an earlier run ended before it was done

    def begin(self, name: Words, heard_surely: bool = True) -> None:
        talk = self._talk
        self._lessons.check_learning()
        if self.by_stick and not talk.grounding.table_known:
            raise RefusalError(UNMEASURED)
        if not (self.can_relax or self.by_stick):
            raise RefusalError(
                "My arms cannot go limp through this link. Start me with a stick to steer them."
            )
        if not name:
            talk.listen("What is the motion called?", partial(self.begin, heard_surely=False))
            return
        self._check_name(name)
        if heard_surely:
            self._start(name)
        else:
            talk.confirm(
                f'I heard "{" ".join(name)}". Is that right?',
                partial(self._start, name),
                partial(self.begin, ()),
            )

    def see(self, motion: Motion) -> None:
        """A motion was cut out of the limp arms' readings, or out of the stick's commands."""
        talk = self._talk
        if talk.state != "watching":
            return
        talk.settle()
        self._astray = self.by_stick
        talk.confirm(
            f"That took {motion.duration:.0f} seconds. Shall I keep it?", partial(self._keep, motion)
        )

    def advance(self) -> None:
        """Called when the robot has nothing else to do."""
        talk = self._talk
        if self._astray:
            self._astray = False
            talk.say("I am moving slowly to my rest pose.")
            talk.order("rest")
            return
        talk.turn.watch()
        if self.by_stick and not self._kept:
            talk.say("Hold the button, and steer me through the motion. Let go when it is done.")
        elif self._limp_at == math.inf:
            talk.say(f'Show me again, or say "that is all". I have {self._kept} of {REPEATS}.')

    def end(self) -> None:
        if not self.name:
            return
        talk = self._talk
        talk.send("latch", Event(talk.now, "stiffen"))
        if self._kept:
            self.shown.train()
            talk.say(f'I am learning "{" ".join(self.name)}". You can talk to me meanwhile.')
        self.name, self._kept, self._limp_at = (), 0, math.inf

    def tick(self) -> None:
        talk = self._talk
        if talk.now >= self._limp_at:
            self._limp_at = math.inf
            talk.send("latch", Event(talk.now, "relax"))
        if self.shown.finished():
            before = set(talk.grounding.forms.sentences)
            self._adopt()
            new = [f'"{" ".join(words)}"' for words in talk.grounding.forms.sentences if words not in before]
            talk.say(f"I can now do {listed(new, 'and')}." if new else "I have finished learning.")

    def forget(self, name: Words) -> None:
        self._lessons.check_learning()
        self.shown.forget(name)
        self.shown.train()
        self._adopt()
        self.last_shown = (-math.inf, ())
        self._talk.say(f'I forgot "{" ".join(name)}".')

    def replay(self, name: Words) -> None:
        """Play the last demonstration as it was recorded, rather than as it was learned."""
        if name not in self.shown.sentences():
            raise RefusalError("Nobody has shown me a motion of that name.")
        if not self._talk.grounding.table_known:
            raise RefusalError(UNMEASURED)
        self._talk.order("replay", file=str(self.shown.last_file(name)))

    def _adopt(self) -> None:
        self._talk.send("instruction", Event(self._talk.now, "reload"))
        self._reload()

    def _check_name(self, name: Words) -> None:
        if len(name) > MOST_WORDS:
            raise RefusalError(f"Please name it in at most {MOST_WORDS} words.")
        if name in self.shown.sentences():
            return  # more demonstrations of the same motion
        try:
            taken = self._lessons.reader(COMMANDS).read(name).sure
        except RefusalError:
            return
        if taken:
            raise RefusalError("That sentence already means something to me. Please choose another name.")

    def _start(self, name: Words) -> None:
        self.name, self._kept, self._astray = name, 0, self.by_stick
        if self.by_stick:
            return
        self._limp_at = self._talk.now + _TIME_TO_HOLD
        self._talk.say("Hold my arms: they go limp now. Then show me the motion, and end where you began.")

    def _keep(self, motion: Motion) -> None:
        self.shown.add(self.name, motion)
        self.last_shown = (self._talk.now, self.name)
        self._lessons.changes += 1
        self._kept += 1
        if self._kept >= REPEATS:
            self.end()
