"""The one way in which text becomes words, whether it was typed, heard or read from a file."""

import unicodedata

Words = tuple[str, ...]

_APOSTROPHES = "'\u2019\u02bc`"


def split_words(text: str) -> Words:
    """Lower-case words without punctuation: "Please, DON'T!" gives ("please", "don't").

    Symbols such as a no-entry sign stay, so that the gate sees them as words it was never taught.
    """
    letters = (_plain(letter) for letter in unicodedata.normalize("NFKC", text).lower())
    return tuple(word for part in "".join(letters).split() if (word := part.strip("'")))


def _plain(letter: str) -> str:
    if letter in _APOSTROPHES:
        return "'"
    category = unicodedata.category(letter)
    if category == "Cf":
        return ""
    return " " if category[0] in "PZ" or category == "Cc" else letter
