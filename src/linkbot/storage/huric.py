"""Folders of HuRIC's XML files, one command each. Only the words and the frames are read."""

from pathlib import Path
from xml.etree import ElementTree

from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.meaning import Meaning, Predicate
from linkbot.values.words import Words, split_words

MAX_BYTES = 16 << 20

_SUFFIXES = (".hrc", ".xml")


def huric_files(path: Path) -> list[Path]:
    """The command files in a folder and its subfolders, or the one file itself."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    # macOS leaves a hidden "._" file beside each file that it copies.
    return [file for file in files if file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")]


def is_huric(path: Path) -> bool:
    """A bag or a demonstration folder may hold other XML, so that suffix must prove itself."""
    return any(
        file.suffix.lower() == ".hrc" or b"<huricExample" in _content(file) for file in huric_files(path)
    )


def read_huric(path: Path) -> list[Example]:
    """The subfolder of a file stands for its speaker: HuRIC has one for each occasion of collection."""
    examples: list[Example] = []
    for file in huric_files(path):
        try:
            commands = list(ElementTree.fromstring(_content(file).lstrip()).iter("command"))
            if not commands and file.suffix.lower() == ".hrc":
                raise ValueError("it has no <command>")
            speaker = file.parent.name if path in file.parent.parents else ""
            examples += filter(None, (_example(command, speaker) for command in commands))
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            cause = f"it lacks the attribute or token {error}" if isinstance(error, KeyError) else error
            raise LinkbotError(f"{file} is not a whole HuRIC file ({cause}); mend or remove it.") from error
    if not examples:
        raise LinkbotError(f"{path} holds no HuRIC command with a frame; name a folder of .hrc files.")
    return examples


def _content(file: Path) -> bytes:
    if file.stat().st_size > MAX_BYTES:
        raise LinkbotError(f"{file} is over the limit of 16 MiB for a HuRIC file; split or remove it.")
    return file.read_bytes()


def _example(command: ElementTree.Element, speaker: str) -> Example | None:
    surfaces = {int(t.attrib["id"]): t.attrib["surface"] for t in command.iterfind("tokens/token")}

    def ids(element: ElementTree.Element) -> list[int]:
        return sorted(int(token.attrib["id"]) for token in element.iterfind("token"))

    def words(numbers: list[int]) -> Words:
        """HuRIC writes "john 's" and "do n't" for what users type and recognisers hear as one word."""
        text = " ".join(surfaces[number] for number in numbers)
        return split_words(text.replace(" 's", "'s").replace(" n't", "n't"))

    predicates = []
    for frame in command.iter("frame"):
        elements = sorted(frame.iter("frameElement"), key=ids)
        said = [(e.attrib["type"], " ".join(value)) for e in elements if (value := words(ids(e)))]
        predicates.append(
            Predicate(frame.attrib["name"], tuple(v for _, v in said), tuple(role for role, _ in said))
        )
    return Example(Meaning(tuple(predicates)), words(sorted(surfaces)), speaker) if predicates else None
