"""One user's lessons, in a folder of their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from linkbot.storage.atomic import write_atomically
from linkbot.storage.corpus import format_example, read_corpus
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.paths import data_folder
from linkbot.values.settings import read_settings

FORMAT_VERSION = 1
_NAME = re.compile(r"\w[\w .-]{0,63}")


@dataclass(frozen=True)
class Lesson:
    file: Path
    subject: str  # which grammar it teaches
    example: Example


class Profile:
    """Each lesson is one small corpus file, so a crash loses none that was confirmed."""

    def __init__(self, name: str, within: str = "") -> None:
        if not _NAME.fullmatch(name):
            raise LinkbotError(
                f"'{name}' cannot name a profile; use up to 64 letters, digits, spaces, - and _."
            )
        self.folder = Path(within or data_folder()) / name
        self._version = self.folder / "format"
        version = read_settings(self._version, int) if self._version.exists() else FORMAT_VERSION
        if version != FORMAT_VERSION:
            raise LinkbotError(f"The profile in {self.folder} is from a newer linkbot; upgrade to open it.")

    def demonstrations(self, robot: str) -> Path:
        """A demonstration folder, with the motions that were shown by hand."""
        return self.folder / "demonstrations" / robot

    def motion_model(self, robot: str) -> Path:
        """The network that was trained on them."""
        return self.folder / "models" / f"{robot}.safetensors"

    def create(self) -> None:
        if not self._version.exists():
            write_atomically(self._version, b"%d\n" % FORMAT_VERSION)

    def lessons(self, subjects: Sequence[str]) -> list[Lesson]:
        """Oldest first."""
        files = sorted(self.folder.glob("lessons/[0-9]*-*.txt"))
        return [
            Lesson(file, subject, example)
            for file in files
            if (subject := file.stem.partition("-")[2]) in subjects
            for example in read_corpus(file)
        ]

    def add(self, subject: str, example: Example) -> Lesson:
        self.create()
        numbers = [file.name.partition("-")[0] for file in self.folder.glob("*/[0-9]*-*.txt")]
        number = 1 + max((int(text) for text in numbers if text.isdecimal()), default=0)
        file = self.folder / "lessons" / f"{number:06d}-{subject}.txt"
        write_atomically(file, f"{format_example(example)}\n".encode())
        return Lesson(file, subject, example)

    def forget(self, file: Path) -> None:
        """Put a lesson aside. Moving its file back restores it."""
        (self.folder / "forgotten").mkdir(exist_ok=True)
        file.replace(self.folder / "forgotten" / file.name)
