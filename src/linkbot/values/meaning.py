"""What a sentence means, as ordered predicates, and the one parser of the corpus notation."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

from linkbot.values.errors import LinkbotError

_BARE = r'[^\s,;#"=<>]+'
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"\s*(?:(,)|(?:({_BARE})=)?({_QUOTED}|{_BARE})(?=[\s,]|$))")
_FRAME = re.compile(r"[A-Z][a-z][A-Za-z_-]*")
# Hinaut's files write `circle1` and `circle2` for two mentions of the one circle.
_REPEAT_DIGIT = re.compile(r"(?<=[^\d\s_.-])\d$")


@dataclass(frozen=True)
class Predicate:
    """`put guitar left`. `roles` is empty, or has a name ("" for none) for each argument."""

    name: str
    arguments: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not any(self.roles):
            object.__setattr__(self, "roles", ())
        elif len(self.roles) != len(self.arguments):
            raise ValueError("a predicate needs one role for each argument, or none")

    def __str__(self) -> str:
        roles = self.roles or ("",) * len(self.arguments)
        arguments = (
            f"{role}={_quoted(value)}" if role else _written(value)
            for role, value in zip(roles, self.arguments, strict=True)
        )
        name = self.name if _is_frame(self.name, roles) else _written(self.name)
        return " ".join((name, *arguments))

    @property
    def is_frame(self) -> bool:
        """Whether it is written like `Bringing Theme="a chair"`: a name for every argument."""
        return bool(self.roles) and all(self.roles) if self.arguments else _is_frame(self.name, ())


@dataclass(frozen=True)
class Meaning:
    """Predicates in the order of execution."""

    predicates: tuple[Predicate, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, self.predicates))


def parse_meaning(text: str) -> Meaning:
    """Read `put guitar left, point violin`. Only quoted values, roles and frames keep their capitals."""
    text = unicodedata.normalize("NFKC", text).strip()
    groups: list[list[tuple[str, str]]] = [[]]
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if token is None:
            raise _malformed(text, f"cannot be read from `{text[position:].strip()[:20]}` on")
        comma, role, value = token.groups()
        if comma:
            groups.append([])
        else:
            groups[-1].append((role or "", value))
        position = token.end()
    if not all(group and not group[0][0] and all(_value(v) for _, v in group) for group in groups):
        raise _malformed(text, "lacks the name of a predicate, or has an empty value")
    return Meaning(tuple(_predicate(name, rest) for (_, name), *rest in groups))


def _predicate(name: str, arguments: list[tuple[str, str]]) -> Predicate:
    roles = tuple(role for role, _ in arguments)
    values = tuple(_value(value) for _, value in arguments)
    return Predicate(name if _is_frame(name, roles) else _value(name), values, roles)


def _is_frame(name: str, roles: tuple[str, ...]) -> bool:
    """A frame's name keeps its capital, as FrameNet writes it."""
    return all(roles) and bool(_FRAME.fullmatch(name))


def reworded(meaning: Meaning, change: Callable[[str], str]) -> Meaning:
    """With each phrase of its frames changed."""
    return Meaning(
        tuple(
            replace(p, arguments=tuple(map(change, p.arguments))) if p.is_frame else p
            for p in meaning.predicates
        )
    )


def without_repeat_digit(word: str) -> str:
    return _REPEAT_DIGIT.sub("", word)


def _value(token: str) -> str:
    if token.startswith('"'):
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    return without_repeat_digit(token.lower().replace("\u2019", "'").rstrip(".!?"))


def _written(value: str) -> str:
    return value if re.fullmatch(_BARE, value) and _value(value) == value else _quoted(value)


def _quoted(value: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", value) + '"'


def _malformed(text: str, cause: str) -> LinkbotError:
    return LinkbotError(f"The meaning `{text[:80]}` {cause}; write it like `put guitar left, point violin`.")
