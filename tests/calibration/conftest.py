from contextlib import ExitStack, closing

import numpy as np
import pytest

from linkbot.evaluation.classroom import Classroom, Truth, askew
from linkbot.evaluation.teacher import Teacher


@pytest.fixture
def classroom():
    """Gives a room with this true layout, its teacher, and the remote that calibration uses."""
    with ExitStack() as rooms:

        def enter(layout, teacher=Teacher, scene="", **habits):
            robot = askew("icub" if layout.row else "nao", np.random.default_rng(1))
            room = rooms.enter_context(closing(Classroom(Truth(robot, layout), scene)))
            user = teacher(room, 1, **habits)
            return room, user, room.remote(user)

        yield enter
