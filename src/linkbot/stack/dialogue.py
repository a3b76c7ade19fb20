"""Puts the supervisor together from the models and the user's profile."""

from functools import partial
from pathlib import Path

from linkbot.body.skills import Skills
from linkbot.dialogue.apprentice import Apprentice
from linkbot.dialogue.conversation import Conversation
from linkbot.dialogue.grounding import Grounding
from linkbot.dialogue.language import Language
from linkbot.dialogue.lessons import COMMANDS, DESCRIPTIONS, Lessons
from linkbot.dialogue.responder import Responder
from linkbot.dialogue.supervisor import Supervisor
from linkbot.dialogue.syllabus import Practice, Study, read_actions
from linkbot.dialogue.tutor import Tutor
from linkbot.stack.abilities import build_abilities
from linkbot.stack.models import choose_models
from linkbot.stack.setup import Setup
from linkbot.storage.shown_motions import ShownMotions


def understanding(setup: Setup) -> tuple[Grounding, Lessons]:
    """All that a sentence passes on its way to the core."""
    options, language = setup.options, Language(partial(choose_models, setup))
    skills = Skills(setup.robot, setup.layout).names
    trusted = not setup.kind.real or setup.calibration is not None
    grounding = Grounding(setup.layout, language, skills, options.viewpoint == "user", trusted)
    makers = {COMMANDS: language.command_reader, DESCRIPTIONS: language.description_reader}
    return grounding, Lessons(setup.profile, options.robot, makers, options.frozen)


def build_supervisor(setup: Setup) -> Supervisor:
    options = setup.options
    grounding, lessons = understanding(setup)
    talk = Conversation(setup.send, grounding)

    def reload() -> None:
        grounding.language.reload()
        lessons.reload()

    most_actions = 1 if grounding.language.models.core == "mtrnn" else 2
    syllabus: Practice | Study = Practice(lessons, most_actions, {*setup.layout.names, *setup.layout.places})
    if options.collect:
        actions = read_actions(Path(options.collect_actions)) if options.collect_actions else []
        syllabus = Study(Path(options.collect), options.collect_speaker, actions)
    apprentice = Apprentice(talk, lessons, ShownMotions(setup.profile, options.robot), reload)
    responder = Responder(talk, lessons, Tutor(talk, lessons, syllabus), apprentice)
    responder.abilities = build_abilities(setup, responder)
    return Supervisor(responder, opening="teach_actions" if options.collect else "")
