"""Something that users ask for by voice beside commands, such as "imagine ..."."""

from collections.abc import Sequence

from linkbot.dialogue.conversation import Conversation, Sentence
from linkbot.dialogue.readers import Reader, Reading
from linkbot.values.part import Part
from linkbot.values.words import Words


class Ability(Part):
    """A part inside the supervisor, which hands it its topics and ticks, and speaks any RefusalError."""

    phrases: tuple[str, ...] = ()  # the intents and openings of `config/dialogue.yaml` that it serves

    def __init__(self, talk: Conversation) -> None:
        super().__init__(talk.send)
        self.talk = talk

    @property
    def sentences(self) -> Sequence[Words]:
        """What the recogniser should expect beside its phrases. Read again when the lessons change."""
        return ()

    @property
    def progress(self) -> str:
        """Such as "40%", while it learns something that its ticks alone will finish."""
        return ""

    def serve(self, phrase: str, rest: Words, sentence: Sentence) -> None:
        """`rest` follows an opening. Only openings come here when the recogniser merely guessed the words."""
        raise NotImplementedError

    def takes(self, sentence: Sentence, intent: str) -> bool:
        """Sees each sentence first when its turn comes, and returns true to keep it."""
        return False

    def read(self, words: Words, reader: Reader) -> Reading | None:
        """A command with words that only this ability knows; None leaves it to the reader."""
        return None

    def end(self) -> None:
        """Give up whatever is under way: the arms were stopped."""
