"""How an object that was shown is called: by its user, by the robot, and in a scene."""

from linkbot.values.words import Words

ARTICLES = ("a", "an", "the")
OWNERS = ("my", "your", "our", "his", "her", "their")
UNKNOWN = "thing"  # in a scene, what is neither recognised nor of a known kind

_AS_THE_ROBOT_SAYS = {"my": "your", "your": "my"}


def is_owner(word: str) -> bool:
    return word in OWNERS or word.endswith("'s")


def is_particular(name: Words) -> bool:
    """Whether it names one object, as "my mug" does, and not any of a kind."""
    return is_owner(name[0])


def scene_name(name: Words) -> str:
    """`mug_my-old` for "my old mug", whose kind is thus `mug`; and `mug` for "a mug"."""
    return f"{name[-1]}_{'-'.join(name[:-1])}" if is_particular(name) else name[-1]


def said_back(name: Words) -> str:
    return " ".join((_AS_THE_ROBOT_SAYS.get(name[0], name[0]), *name[1:]))


def one_of(noun: str) -> Words:
    return ("an" if noun[0] in "aeiou" else "a", noun)
