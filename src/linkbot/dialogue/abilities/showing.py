"""Objects learned by showing: "this is my mug", "what is this?", and commands that name them."""

from collections.abc import Sequence
from functools import partial

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.abilities.mentions import read_mentions
from linkbot.dialogue.conversation import Conversation, Sentence
from linkbot.dialogue.grounding import in_sight
from linkbot.dialogue.lessons import Lessons
from linkbot.dialogue.phrases import listed
from linkbot.dialogue.readers import Reader, Reading
from linkbot.values.errors import RefusalError
from linkbot.values.event import Event
from linkbot.values.object_names import ARTICLES, UNKNOWN, is_owner, is_particular, said_back, scene_name
from linkbot.values.words import Words

_LOOKING = "look"  # the order that the dialogue waits on
_PATIENCE = 4.0  # seconds
_LONGEST_NAME, _LONGEST_WORD = 4, 30  # words, letters
_MOST_LISTED = 8
_COMMANDS = ("point to", "touch", "grasp", "push", "this is", "forget the object")
_ANSWER_FILLERS = {"the", "one", "on", "in", "my", "your", "please"}


class Showing(Ability):
    """Vision keeps the objects. This asks it on `object_lesson`, and hears back on `object_memory`."""

    phrases = ("show_object", "name_object", "list_objects", "forget_object")
    writes = ("object_lesson",)

    def __init__(self, talk: Conversation, lessons: Lessons) -> None:
        super().__init__(talk)
        self._lessons = lessons
        self._names: list[Words] = []
        self._request = Event(0, "")
        self._question: object = None  # what the dialogue waits on, while that is our "which one?"

    @property
    def sentences(self) -> Sequence[Words]:
        names = {*self._names, *(("the", name[-1]) for name in self._names)}
        return [(*start.split(), *name) for name in sorted(names) for start in _COMMANDS]

    def read(self, words: Words, reader: Reader) -> Reading | None:
        return read_mentions(words, self._names, reader, self.talk.grounding)

    def serve(self, phrase: str, rest: Words, sentence: Sentence) -> None:
        name = tuple(word for word in rest if word not in ("please", "thanks"))
        if phrase == "list_objects":
            names = [said_back(name) for name in dict.fromkeys(self._names)]
            more = [f"{len(names) - _MOST_LISTED} more"] * (len(names) > _MOST_LISTED)
            self.talk.say(f"You showed me {listed(names[-_MOST_LISTED:] + more, 'and') or 'nothing yet'}.")
        elif phrase == "name_object":
            self._ask("identify")
        elif phrase == "forget_object":
            self._lessons.check_learning()
            if name not in self._names:
                raise RefusalError("I know no object of that name.")
            self.talk.confirm(f"Shall I forget {said_back(name)}?", partial(self._ask, "forget", name))
        else:
            self._lessons.check_learning()
            self._check(name)
            learn = partial(self._ask, "learn", name)
            if sentence.guessed:
                self.talk.confirm(f"Did you say that this is {said_back(name)}?", learn)
            else:
                learn()

    def takes(self, sentence: Sentence, intent: str) -> bool:
        """The answer to "which one?". Any other sentence drops the question, and is taken as usual."""
        if self.talk.pending is not self._question:
            return False
        grounding, said = self.talk.grounding, set(sentence.words) - _ANSWER_FILLERS
        self.talk.settle()
        if sentence.guessed or len(said) != 1 or not said <= set(grounding.layout.places):
            return False
        self._ask_again(place=grounding.turned(said.pop()))
        return True

    def on_object_memory(self, reply: Event, now: float) -> None:
        talk = self.talk
        if (names := [tuple(line.split()) for line in reply["names"].splitlines()]) != self._names:
            self._names = names
            talk.grounding.shown = {name[-1]: f"any {name[-1]}" for name in names}
            talk.grounding.shown |= {
                scene_name(name): said_back(name) for name in names if is_particular(name)
            }
            self._lessons.changes += 1  # the recogniser is told the new words
        if talk.pending.order == _LOOKING and reply.instruction == talk.pending.instruction:
            talk.instruction = talk.settle().instruction
            self._answer(reply)

    def tick(self, now: float) -> None:
        if self.talk.pending.order == _LOOKING and now - self.talk.pending.since > _PATIENCE:
            self.talk.instruction = self.talk.settle().instruction
            raise RefusalError("My vision does not answer.")

    def _answer(self, reply: Event) -> None:
        talk, name = self.talk, reply["name"] and said_back(tuple(reply["name"].split()))
        match reply.kind:
            case "learned":
                talk.say(f"I will remember {name}." if is_owner(name.split()[0]) else f"So that is {name}.")
            case "forgotten":
                talk.say(f"I have forgotten {name}.")
            case "identified":
                talk.say(f"That is {name}." if name else 'I do not know. Tell me: "this is", and its name.')
            case "unclear":
                places = [talk.grounding.turned(place) for place in reply["places"].split()]
                talk.listen(f"Which one: on {talk.grounding.whose} {listed(places)}?", lambda words: None)
                self._question = talk.pending
            case "known":
                question = f"I took that for {name}. Is it another object?"
                talk.confirm(question, partial(self._ask_again, how="another"), partial(self._rename, name))
            case "differs":
                question = f"That does not look like {name}. Is it the same one?"
                talk.confirm(question, partial(self._ask_again, how="same"), partial(self._replace, name))
            case _:
                raise RefusalError(reply["reason"])

    def _rename(self, old: str) -> None:
        self.talk.confirm(f"Shall I no longer call it {old}?", partial(self._ask_again, how="rename"))

    def _replace(self, name: str) -> None:
        self.talk.confirm(f"Shall this one be {name} from now on?", partial(self._ask_again, how="replace"))

    def _check(self, name: Words) -> None:
        if not 2 <= len(name) <= _LONGEST_NAME or not (name[0] in ARTICLES or is_owner(name[0])):
            raise RefusalError('Name it in a few words, as in "this is my mug" or "this is a mug".')
        if not all(len(word) <= _LONGEST_WORD and word.replace("'", "").isalnum() for word in name):
            raise RefusalError("I cannot use that as a name.")
        grounding = self.talk.grounding
        taken = {*grounding.layout.names, *grounding.layout.places, *grounding.skills, UNKNOWN, "one"}
        if name[-1] in taken | {grounding.layout.thing.noun}:
            raise RefusalError(
                f'"{name[-1].capitalize()}" means something else to me. Please choose another word.'
            )

    def _ask_again(self, **more: str) -> None:
        self._ask(self._request.kind, (), **(self._request.fields | more))

    def _ask(self, kind: str, words: Words = (), **fields: str) -> None:
        talk = self.talk
        in_sight(talk.objects)
        self._request = Event(talk.now, kind, talk.instruction, {"name": " ".join(words)} | fields)
        talk.wait(_LOOKING)
        self.send("object_lesson", self._request)
