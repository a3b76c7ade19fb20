"""What the readers learned from this user, kept in the profile."""

from collections.abc import Callable, Mapping

from linkbot.dialogue.readers import Reader
from linkbot.storage.profile import Lesson, Profile
from linkbot.values.errors import RefusalError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning
from linkbot.values.words import Words

COMMANDS, DESCRIPTIONS = "commands", "descriptions"


class Lessons:
    def __init__(
        self, profile: Profile, robot: str, makers: Mapping[str, Callable[[], Reader]], frozen: bool
    ) -> None:
        self._profile, self._makers, self.frozen = profile, makers, frozen
        self._subjects = {task: f"{robot}-{task}" for task in makers}
        self.taught = profile.lessons(list(self._subjects.values()))
        self._readers: dict[str, Reader] = {}
        self.fresh: list[Lesson] = []  # taught since the start
        self.changes = 0

    def reader(self, task: str) -> Reader:
        """Built on first use, from its model and the lessons."""
        if task not in self._readers:
            reader = self._makers[task]()
            reader.learn([lesson.example for lesson in self.taught if lesson.subject == self._subjects[task]])
            self._readers[task] = reader
        return self._readers[task]

    def reload(self) -> None:
        """The models beneath the lessons have changed."""
        self._readers.clear()
        self.changes += 1

    def check_learning(self) -> None:
        if self.frozen:
            raise RefusalError("I am frozen, so I learn nothing and forget nothing.")

    def teach(self, task: str, meaning: Meaning, words: Words) -> None:
        self.check_learning()
        example = Example(meaning, words)
        # Learn before saving, so that a lesson which cannot be learned never spoils the next start.
        self.reader(task).learn([example])
        try:
            lesson = self._profile.add(self._subjects[task], example)
        except OSError as error:
            del self._readers[task]
            raise RefusalError(f"I could not save that lesson: {error.strerror}.") from error
        self.taught.append(lesson)
        self.fresh.append(lesson)
        self.changes += 1

    def forget(self, lesson: Lesson) -> None:
        self.check_learning()
        try:
            self._profile.forget(lesson.file)
        except OSError as error:
            raise RefusalError(f"I could not put that lesson aside: {error.strerror}.") from error
        self.taught = [other for other in self.taught if other.file != lesson.file]
        self._readers.pop(lesson.subject.rpartition("-")[2], None)
        self.changes += 1
