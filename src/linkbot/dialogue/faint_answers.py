"""One-word answers, which the recogniser often rejects, looked for among its alternatives."""

from dataclasses import replace
from functools import partial

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.conversation import Pending
from linkbot.dialogue.phrases import load_phrases
from linkbot.dialogue.rescoring import WEIGHTS
from linkbot.values.event import Event
from linkbot.values.transcripts import read_alternatives


class FaintAnswers(Ability):
    """Sees each utterance after the supervisor, and only asks: it neither moves nor resumes."""

    def on_utterance(self, utterance: Event, now: float) -> None:
        talk, alternatives = self.talk, read_alternatives(utterance["alternatives"])
        if utterance["text"] or not alternatives or len(next(iter(alternatives))) > 1:
            return
        least = max(alternatives.values()) - WEIGHTS.no_command
        likely = [words for words, score in alternatives.items() if score > least]
        answers = talk.pending.question.answers if talk.state == "asking" and talk.pending.question else {}
        if talk.state == "holding" and "resume" in map(load_phrases().intent, likely):
            talk.say('If you said "resume", please say it again.')
        elif answer := next(filter(answers.__contains__, map(" ".join, likely)), ""):
            pending = talk.settle()
            act = partial(talk.perform, answers[answer], pending.on_end, pending.order)
            talk.confirm(f'Did you say "{answer}"?', act, partial(self._ask_again, pending))

    def _ask_again(self, pending: Pending) -> None:
        self.talk.turn.ask()
        self.talk.pending = replace(pending, since=self.talk.now)
        self.talk.say(pending.question.text if pending.question else "")
