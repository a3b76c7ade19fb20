"""A plan whose rest is replaced in mid-motion is still one motion that the guard lets through."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.body.skills import Skills
from linkbot.cores.feedback.course import Course
from linkbot.values.meaning import Predicate
from linkbot.values.situation import Situation

ROBOT, LAYOUT = load_robot("icub"), load_layout("table")


@pytest.fixture(scope="module")
def put():
    start = Situation(ROBOT.rest_pose, LAYOUT.arrange("guitar,red,violin"))
    return Skills(ROBOT, LAYOUT).plan(Predicate("put", ("red", "right")), start)


@settings(max_examples=15)
@given(st.floats(0, 1), st.sampled_from([1, 2]), st.sampled_from(["empty", "blocked", "early"]))
def test_an_amended_plan_keeps_its_past_passes_the_guard_and_ends_at_rest(put, share, slowness, event):
    course = Course(put, slowness)
    before, stage = course.plan, course.plan.stages[event != "empty"]
    end = before.next_halt(stage.down) + 0.3 if event == "empty" else stage.down
    time = stage.above + share * (end - stage.above)
    if event == "early":
        course.expect_contact(stage)
        course.finish(stage, time)
    else:
        course.withdraw(stage, time)
    motion, past = course.plan.motion, np.linspace(0, time, 50)
    course.shop.guard.check_motion(motion)
    assert motion.at(past) == pytest.approx(before.motion.at(past), abs=1e-4)
    body = np.delete(np.arange(len(ROBOT.joints)), ROBOT.gripper_columns)
    assert motion.poses[-1, body] == pytest.approx(ROBOT.rest_pose[body])
    assert bool(course.plan.after.held) == (event == "blocked")
