from pathlib import Path

from linkbot.dialogue.abilities.ability import Ability
from linkbot.dialogue.responder import Responder
from linkbot.stack.setup import Setup


def build(setup: Setup, responder: Responder) -> Ability | None:
    if setup.options.stick == "off":
        return None
    from linkbot.body.steering import Steering
    from linkbot.dialogue.abilities.gestures import Gestures
    from linkbot.stack.stick import subject
    from linkbot.storage.demonstrations import write_episode
    from linkbot.storage.shown_motions import ShownMotions
    from linkbot.values.episode import Episode

    def raising(side: str) -> Path:
        setup.profile.create()
        file = setup.profile.folder / "exercises" / f"{setup.options.robot}-raise-{side}.csv"
        write_episode(file, Episode(file.name, (), Steering(setup.robot, setup.layout.table).raising(side)))
        return file

    responder.apprentice.by_stick = True
    takes = ShownMotions(setup.profile, subject(setup), "--stick", setup.options.stick)
    return Gestures(responder, takes, raising)
