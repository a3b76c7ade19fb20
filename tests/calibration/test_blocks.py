import numpy as np
import pytest

from linkbot.calibration.procedure import measure
from linkbot.evaluation.calibration_score import calibrate_in
from linkbot.evaluation.classroom import Elsewhere, Truth, askew, moved_table
from linkbot.evaluation.table_score import TableJudge
from linkbot.evaluation.teacher import Teacher
from linkbot.values.errors import LinkbotError
from linkbot.values.meaning import Meaning, Predicate

HIGHER = moved_table(0.03, 0.02)


def test_the_sheet_and_two_lengths_let_icub_carry_a_block(tmp_path):
    truth = Truth(askew("icub", np.random.default_rng(2)), HIGHER)

    def fault():
        with Elsewhere(truth, scene="none,guitar,blue", profiles=str(tmp_path)) as simulation:
            return TableJudge(simulation).trial(Meaning((Predicate("put", ("guitar", "left")),))).fault

    assert fault()
    calibrate_in(truth, 2, tmp_path)
    assert fault() == ""


def test_only_the_neck_is_driven_and_the_robot_is_left_latched(classroom):
    room, teacher, remote = classroom(HIGHER)
    targets = []
    room.lockstep.tap("joint_target", targets.append)
    measure(remote, teacher)
    assert {target.motion.joints for target in targets} == {("neck_pitch", "neck_roll", "neck_yaw")}
    assert room.bridge.latched


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda metres: metres + 0.04, "where your lengths put it"),
        (lambda metres: metres * 10, "far from a table"),
    ],
)
def test_a_wrong_length_is_noticed(classroom, mistake, complaint):
    class Mistaken(Teacher):
        def length(self, question):
            return mistake(super().length(question))

    _, teacher, remote = classroom(HIGHER, Mistaken)
    with pytest.raises(LinkbotError, match=complaint):
        measure(remote, teacher)


def test_a_missing_sheet_is_noticed(classroom):
    class Forgetful(Teacher):
        def wait(self, task):
            pass

    _, teacher, remote = classroom(HIGHER, Forgetful)
    with pytest.raises(LinkbotError, match="reads 0 of the sheet's 15"):
        measure(remote, teacher)
