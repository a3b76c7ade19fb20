"""Teaches a new network the bell task at a measured table, and rehearses what it learned."""

import itertools

from linkbot.body import bells
from linkbot.body.description import Robot
from linkbot.body.guard import Guard
from linkbot.body.layout import Layout
from linkbot.calibration.behaviours import demonstrate, try_out
from linkbot.calibration.user import UNCHANGED, User
from linkbot.cores.learned import LearnedMotions
from linkbot.motion.model import MotionModel
from linkbot.motion.settings import TrainingSettings
from linkbot.motion.training import train
from linkbot.values.episode import Motion
from linkbot.values.errors import LinkbotError, RefusalError

# A short training is usually enough. After a failed rehearsal, it takes as long as `linkbot train` would.
_UPDATES = (2000, None, None)


def retrain(robot: Robot, layout: Layout, user: User) -> MotionModel:
    """A network that has passed `rehearse_all`. One that fails is thrown away for another."""
    motions = {key: one for side in bells.SIDES for key, one in demonstrate(robot, layout, side).items()}

    def show(verb: str, side: str, speed: str) -> Motion:
        return motions[verb, side, speed]

    for seed, updates in enumerate(_UPDATES):
        episodes = bells.bell_episodes(layout, show) + bells.odd_scene_episodes(seed, layout, show)
        training = train(episodes, TrainingSettings(updates=updates), seed, user.progress)
        if training.interrupted:
            raise KeyboardInterrupt
        try:
            rehearse_all(training.model, robot, layout)
        except RefusalError as refusal:
            user.tell(f"That network failed its rehearsal. {refusal}")
        else:
            return training.model
    raise LinkbotError(
        f"No network learned this table; move the bells nearer to the sheet's places. {UNCHANGED}"
    )


def rehearse_all(model: MotionModel, robot: Robot, layout: Layout) -> None:
    """All 144 patterns through the guard, and the eight behaviours in physics."""
    guard = Guard(robot, layout.table)
    learned = LearnedMotions([model], guard, layout)
    for colours in itertools.product(bells.COLOURS, repeat=2):
        things = layout.arrange(colours)
        for verb, side, speed in itertools.product(bells.VERBS, bells.SIDES, bells.TICKS):
            colour = colours[bells.SIDES.index(side)]
            for bell in ((side,), (colour, side) if colours[0] == colours[1] else (colour,)):
                try:
                    motion = learned.motion((verb, *bell, speed), things)
                    guard.check_motion(motion)
                    if colours == layout.default:
                        try_out(robot, layout, verb, side, motion)
                except RefusalError as refusal:
                    raise RefusalError(f"'{verb} {' '.join(bell)} {speed}': {refusal}") from refusal
