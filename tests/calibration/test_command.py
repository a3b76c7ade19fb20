import re

import click
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg

from linkbot.body.description import load_robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import load_layout
from linkbot.calibration.camera import fit_camera
from linkbot.calibration.sheet import pages
from linkbot.cli import main
from linkbot.cli.calibrate import centimetres
from linkbot.evaluation.classroom import askew
from linkbot.vision.markers import read_markers
from linkbot.vision.view import View


def calibrate(*arguments):
    return CliRunner().invoke(main, ["calibrate", *map(str, arguments)])


@pytest.mark.parametrize(("robot", "count"), [("nao", 1), ("icub", 2)])
def test_the_sheet_is_a4(tmp_path, robot, count):
    assert calibrate("--robot", robot, "--sheet", tmp_path / "sheet.PDF").exit_code == 0
    sizes = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", (tmp_path / "sheet.PDF").read_bytes())
    assert np.array(sizes, float) * 25.4 / 72 == pytest.approx(np.tile([297, 210], (count, 1)))


def test_the_printed_markers_are_those_that_vision_expects():
    layout = load_layout("table")
    figure = pages(load_robot("icub"), layout)[1]
    figure.set_dpi(50.8)  # two pixels a millimetre
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    found = dict(read_markers(np.ascontiguousarray(np.asarray(canvas.buffer_rgba())[..., :3])))
    assert set(found) == set(layout.markers.values())
    for corners in found.values():
        assert (corners[1] - corners[0]) / 2000 == pytest.approx([layout.thing.marker_size, 0], abs=0.001)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [((), "name a real robot"), (("--sheet", "sheet.png"), ".pdf"), (("--backend", "yarp"), "--robot icub")],
)
def test_wrong_arguments_get_one_sentence(arguments, complaint):
    result = calibrate(*arguments)
    assert result.exit_code == 1
    assert complaint in result.output


def test_lengths_as_people_type_them():
    assert [centimetres(text) for text in ("27.5", "27,5", " 27.5 CM ")] == [0.275] * 3
    for text in ("", "nan", "inf", "11 in", "275 mm"):
        with pytest.raises(click.BadParameter):
            centimetres(text)


@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_the_fitted_camera_sees_two_points_where_the_true_one_does(seed):
    robot, layout = load_robot("nao"), load_layout("bells")
    points = np.array([layout.centre(side) for side in layout.places])

    def pixels(body):
        return View(Kinematics(body, layout.table), robot.rest_pose, (240, 320)).pixels(points)

    seen = pixels(askew("nao", np.random.default_rng(seed)))
    fitted, _ = fit_camera(robot, layout.table, robot.rest_pose, (240, 320), points, seen)
    assert pixels(fitted) == pytest.approx(seen, abs=0.5)
    assert fit_camera(robot, layout.table, robot.rest_pose, (240, 320), points, seen[::-1]) is None
