import math
import re

import numpy as np
import pytest
from msgspec.structs import replace

from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.calibration import retraining
from linkbot.calibration.behaviours import advise, demonstrate
from linkbot.calibration.procedure import learn_and_save, measure
from linkbot.evaluation.calibration_score import calibrate_in, score_behaviours
from linkbot.evaluation.classroom import Elsewhere, Truth, askew, moved_bells
from linkbot.evaluation.teacher import Teacher
from linkbot.storage.calibration import Calibration, load_calibration, replace_calibration, save_calibration
from linkbot.storage.motion_model import load_motion_model
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.paths import MODELS

NAO, USUAL = load_robot("nao"), load_layout("bells")
INWARDS = moved_bells(0.03, 270, 90)


@pytest.mark.slow
def test_calibration_alone_makes_all_eight_behaviours_work(tmp_path):
    layout = moved_bells(0.03, 90, 45)
    layout = replace(layout, heights={"left": 0.04}, colours=layout.colours | {"red": 18, "green": 155})
    truth = Truth(askew("nao", np.random.default_rng(2)), layout)
    assert all(trial.fault for trial in score_behaviours(truth, tmp_path))
    calibrate_in(truth, 2, tmp_path)
    assert [trial.fault for trial in score_behaviours(truth, tmp_path)] == [""] * 8

    x, y = layout.places["left"]
    slipped = Truth(truth.robot, replace(layout, places=layout.places | {"left": (x, y - 0.025)}))
    with Elsewhere(slipped, profiles=str(tmp_path)) as simulation:
        events = simulation.say("hit red fast")
    assert not any(event.kind == "moving" for event in events)
    assert any("not where I learned" in event["text"] for event in events)


@pytest.mark.parametrize("directions", [(45, 45), (225, 135)])
def test_the_measures_are_true_and_only_the_head_was_driven(classroom, directions):
    layout = moved_bells(0.03, *directions)
    room, teacher, remote = classroom(layout)
    targets, states = [], set()
    room.lockstep.tap("joint_target", targets.append)
    room.lockstep.tap("arm", lambda arm: states.add(arm.kind))
    found = measure(remote, teacher).layout
    assert found.table.height == pytest.approx(layout.table.height, abs=0.004)
    assert layout.table.near - 0.012 < found.table.near <= layout.table.near
    assert max(math.dist(found.centre(side), layout.centre(side)) for side in layout.places) < 0.006
    assert {target.motion.joints for target in targets} == {("HeadYaw", "HeadPitch")}
    assert "parking" not in states
    assert not room.bridge.wind_down(room.lockstep.now)  # nor does it park as it ends


def test_nothing_goes_stiff_without_consent(classroom):
    class Wary(Teacher):
        def agrees(self, question, default):
            return default

    room, teacher, remote = classroom(INWARDS, Wary)
    with pytest.raises(LinkbotError, match="motors off"):
        measure(remote, teacher)
    assert room.bridge.latched


@pytest.mark.parametrize(
    ("direction", "higher", "advice"),
    [
        (0, 0.03, "cm towards the robot"),
        (180, 0.03, "cm away from the robot"),
        (0, 0, "cm towards the robot"),
    ],
)
def test_a_bell_out_of_reach_comes_with_advice_that_works(direction, higher, advice):
    layout = moved_bells(higher, direction, 90)
    with pytest.raises(RefusalError):
        demonstrate(NAO, layout, "left")
    move = int(re.search(rf"(\d+) {advice}", advise(NAO, layout, "left"))[1]) / 100
    x, y = layout.places["left"]
    moved = layout.places | {"left": (x + move * (1 if "away" in advice else -1), y)}
    assert len(demonstrate(NAO, replace(layout, places=moved), "left")) == 4


@pytest.mark.parametrize(
    ("layout", "scene", "complaint"),
    [
        (moved_bells(0.03, 180, 90), "", "The left bell is out of reach"),
        (moved_bells(0.03, 90, 270), "", r"at most 1\d cm apart"),
        (moved_bells(-0.08, 0, 0, 0), "", "raise the table"),
        (INWARDS, "red,none", "no coloured bell where the right hand felt one"),
    ],
)
def test_a_table_that_cannot_work_is_named_as_such(classroom, layout, scene, complaint):
    _, teacher, remote = classroom(layout, scene=scene)
    with pytest.raises(LinkbotError, match=complaint):
        measure(remote, teacher)


def test_slips_are_noticed_and_can_be_repeated(classroom):
    slips = {
        "Rest the right hand's fingertips on top": "Rest the right hand on the button",
        "Lift the left hand": "Rest the left hand on the edge",
        "table's sides": "Rest the left hand on the button",
    }

    class Careless(Teacher):
        misnamed = doubted = False

        def wait(self, task):
            super().wait(next((slips.pop(cue) for cue in list(slips) if cue in task), task))

        def choose(self, question, choices, default):
            first, self.misnamed = not self.misnamed, True
            return "green" if first else default

        def agrees(self, question, default):
            if "The right bell is" in question and not self.doubted:
                self.doubted = True
                return False
            return super().agrees(question, default)

    _, teacher, remote = classroom(INWARDS, Careless, retries=4)
    found = measure(remote, teacher).layout
    heard = "\n".join(teacher.heard)
    for complaint in ("three touches differ", "two touches were", "An arm hides", "looks red, and not green"):
        assert complaint in heard
    assert heard.count("Lift the right hand") == 2
    assert max(math.dist(found.centre(side), INWARDS.centre(side)) for side in found.places) < 0.006


def test_a_moving_hand_is_not_measured(classroom):
    class Hasty(Teacher):
        def wait(self, task):
            if way := self.hand.way(task):
                self._room.simulator.guide(way[0])

    _, teacher, remote = classroom(INWARDS, Hasty)
    with pytest.raises(LinkbotError, match="The hand moved"):
        measure(remote, teacher)


def test_the_rehearsal_rejects_a_network_for_another_table():
    with pytest.raises(RefusalError, match="left"):
        retraining.rehearse_all(load_motion_model(MODELS / "bells.safetensors"), NAO, INWARDS)


@pytest.mark.parametrize("ending", [KeyboardInterrupt, LinkbotError])
def test_an_interrupted_or_failed_training_keeps_the_earlier_calibration(
    classroom, tmp_path, monkeypatch, ending
):
    class Impatient(Teacher):
        def progress(self, done, planned, error):
            if ending is KeyboardInterrupt:
                raise KeyboardInterrupt

    monkeypatch.setattr(retraining, "_UPDATES", (1,))  # too few to learn anything
    file = tmp_path / "nao.yaml"
    save_calibration(file, Calibration(USUAL, {}))
    with pytest.raises(ending):
        learn_and_save(Calibration(INWARDS, {}), NAO, classroom(INWARDS, Impatient)[1], file)
    assert list(tmp_path.iterdir()) == [file]
    assert load_calibration(file) == Calibration(USUAL, {})


def test_the_file_and_its_network_change_together(tmp_path, monkeypatch):
    file, model = tmp_path / "nao.yaml", load_motion_model(MODELS / "bells.safetensors")
    own = tmp_path / "nao-mine.safetensors"
    own.touch()
    replace_calibration(file, Calibration(USUAL, {}), model)
    first = load_calibration(file)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("linkbot.storage.calibration.write_atomically", lambda *_: 1 / 0)
        replace_calibration(file, Calibration(INWARDS, {}), model)
    assert load_calibration(file) == first
    assert (tmp_path / first.model).exists()
    replace_calibration(file, Calibration(INWARDS, {}), model)
    assert set(tmp_path.iterdir()) == {file, own, tmp_path / load_calibration(file).model}
