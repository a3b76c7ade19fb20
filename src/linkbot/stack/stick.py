"""Builds the stick node."""

from linkbot.body.guard import Guard
from linkbot.body.skills import Skills
from linkbot.body.steering import Steering
from linkbot.cores.planner import Planner
from linkbot.cores.stick.handset import Handset
from linkbot.cores.stick.part import Stick
from linkbot.cores.stick.showing import Showing
from linkbot.dialogue.grounding import UNMEASURED
from linkbot.motion.stick.model import StickModel
from linkbot.stack.setup import Setup
from linkbot.storage.stick_model import load_stick_model


def subject(setup: Setup) -> str:
    """The name under which the profile keeps the takes and the model for this robot and kind of stick."""
    return f"{setup.options.robot}-{setup.options.stick}"


def build(setup: Setup) -> Stick:
    options, robot, table = setup.options, setup.robot, setup.layout.table
    file = setup.profile.motion_model(subject(setup))

    def load() -> StickModel:
        model = load_stick_model(file)
        robot.columns(model.joints)
        return model

    stick = Stick(
        setup.send,
        Handset(options.stick, options.stick_button, options.stick_axes),
        Steering(robot, table),
        Showing(Planner(None, Skills(robot, setup.layout), Guard(robot, table))),
        load,
        forbidden=UNMEASURED if setup.kind.real and not setup.calibration else "",
    )
    if file.exists():
        stick.follow(setup.clock())
    return stick
