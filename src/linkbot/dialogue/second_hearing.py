"""Where the alternatives to a transcript make the robot ask "did you say ...?"."""

from collections.abc import Callable, Collection
from functools import partial

from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.frames import is_household
from linkbot.dialogue.grounding import Grounding, Objects
from linkbot.dialogue.phrases import load_phrases
from linkbot.dialogue.readers import Reading
from linkbot.dialogue.rescoring import choose
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Meaning
from linkbot.values.scene import kind_of
from linkbot.values.transcripts import read_alternatives
from linkbot.values.words import Words


def sentence_to_offer(
    talk: Conversation, read: Callable[[Words], Reading], accepted: Words, text: str
) -> Words:
    """The command to ask about, or nothing where the recogniser's own verdict stands.

    So the alternatives never move the robot by themselves: they bring a question, in place of a refusal or
    of a motion that is in doubt.
    """
    alternatives, phrases = read_alternatives(text), load_phrases()
    first = accepted or next(iter(alternatives), ())
    if talk.state not in ("ready", "confirming", "acting") or len(first) < 2:
        return ()
    if phrases.stops(first) or phrases.intent(first) or phrases.opening(first)[0]:
        return ()
    commands = {words: score for words, score in alternatives.items() if not phrases.stops(words)}
    choice = choose(commands, read, partial(suits_scene, talk.grounding, talk.objects))
    return choice.words if choice and not choice.bears_out(accepted) else ()


def suits_scene(grounding: Grounding, objects: Objects, meaning: Meaning) -> float:
    if is_household(meaning):
        return names_in_sight({kind_of(thing.name) for thing in objects or ()}, meaning)
    try:
        grounded = grounding.ground(meaning, objects)
    except RefusalError:
        return 0.0
    if not isinstance(grounded, Meaning):
        return 0.5
    # A skill finds out by itself that its object is missing, so grounding lets that pass.
    absent = set(grounding.layout.names) - {kind_of(thing.name) for thing in objects or ()}
    return float(all(absent.isdisjoint(predicate.arguments) for predicate in grounded.predicates))


def names_in_sight(names: Collection[str], meaning: Meaning) -> float:
    """Nearer to 1 with each thing of the scene that the frames name."""
    said = f" {' '.join(value for frame in meaning.predicates for value in frame.arguments)} "
    return 1 - 0.6 ** sum(f" {name} " in said for name in names)
