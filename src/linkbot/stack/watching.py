"""Builds the vision node's part."""

from linkbot.stack.setup import Setup
from linkbot.vision.watcher import Watcher


def vision(setup: Setup) -> Watcher:
    if not setup.layout.takes_wares:
        return Watcher(setup.send, setup.robot, setup.layout)
    from linkbot.storage.shown_objects import ShownObjects
    from linkbot.vision.objects.learner import Learner

    expected = any(thing.size for thing in setup.objects)  # `--scene` names a household object
    shelf = ShownObjects(setup.profile)
    return Learner(setup.send, setup.robot, setup.layout, shelf, setup.options.frozen, awake=expected)
