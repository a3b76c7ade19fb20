from contextlib import closing

import cv2
import numpy as np
import pytest
from bad_inputs import CASES, GRAMMAR
from bagging import NAO, START, header, joints, linkbot, message, session, text, write_bag
from click.testing import CliRunner

from linkbot.cli import main
from linkbot.storage.bags.reader import Bag


@pytest.mark.parametrize("name", CASES)
def test_a_bad_file_gets_one_sentence_and_nothing_is_written(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    arguments = CASES[name].lay(tmp_path)
    before = set(tmp_path.rglob("*"))
    result = linkbot(*arguments)
    *warnings, error = result.stderr.splitlines()
    assert result.exit_code == 1 and all(line.startswith("Warning: ") for line in warnings)
    assert error.startswith("Error: ") and CASES[name].says in error
    assert len(error.replace(str(tmp_path), "")) < 400
    assert set(tmp_path.rglob("*")) == before


def test_an_image_past_the_limit_is_left_out_of_a_bag_unopened(tmp_path):
    def image(width):
        packed = cv2.imencode(".png", np.zeros((2, width), np.uint8))[1]
        return message("sensor_msgs/CompressedImage", header(START), "png", packed)

    warnings = []
    folder = write_bag(tmp_path / "bag", [(0, "/image", image(8193)), (1, "/image", image(8192))])
    with closing(Bag(folder, warn=warnings.append)) as bag:
        assert [picture.rgb.shape for _, _, picture in bag.read(["image"])] == [(2, 8192, 3)]
    assert len(warnings) == 1 and "8,192 pixels" in warnings[0]


def test_an_endless_line_on_standard_input_is_refused():
    result = CliRunner().invoke(main, ["parse", str(GRAMMAR)], input="a" * 200_000)
    assert result.exit_code == 1 and "limit of 100,000" in result.stderr


def test_a_stamp_that_jumps_years_ahead_makes_no_motion_of_that_length(tmp_path):
    entries = session(["hit left fast"])[::3]
    entries += [
        (1.5, "/heard", text("hit left fast")),
        (5, "/joint_states", joints(2e9, NAO.joint_names, NAO.rest_pose)),
    ]
    result = linkbot("replay", write_bag(tmp_path / "bag", entries))
    assert result.exit_code == 0 and "Replayed" in result.stdout
