import json
import subprocess
import sys

import numpy as np
import pytest
import safetensors
import safetensors.numpy

from linkbot.api import motion
from linkbot.motion.gestures import demonstrate
from linkbot.storage.model_file import open_model
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import MODELS

SHIPPED = MODELS / "bells.safetensors"


def test_a_saved_model_moves_alike_in_a_fresh_process(tmp_path):
    settings = motion.TrainingSettings(updates=800)
    model = motion.train(demonstrate(("lift left quickly", "wave right quickly")), settings=settings).model
    motion.save(tmp_path / "model", model)
    code = (
        "import sys; from linkbot.api.motion import *;"
        "print(rehearse(load(sys.argv[1]), 'lift left quickly').poses.tolist())"
    )
    poses = json.loads(subprocess.check_output([sys.executable, "-c", code, tmp_path / "model"]))
    np.testing.assert_allclose(poses, motion.rehearse(model, "lift left quickly").poses, atol=1e-6)


def test_the_sentences_can_be_read_without_the_network():
    sentences = open_model(SHIPPED).fields["sentences"]
    assert len(sentences) == 44
    assert "hit red slowly" in sentences


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("tick", None),
        ("vocabulary", None),
        ("tick", "0"),
        ("rest_pose", "[0]"),
        ("sentences", "[]"),
        ("weights", None),
        ("weights", np.zeros((3, 3), np.float32)),
    ],
)
def test_a_missing_or_wrong_field_is_refused_by_name(tmp_path, name, value):
    arrays = safetensors.numpy.load_file(SHIPPED)
    with safetensors.safe_open(SHIPPED, "np") as file:
        fields = file.metadata()
    part = arrays if name in arrays else fields
    del part[name]
    if value is not None:
        part[name] = value
    safetensors.numpy.save_file(arrays, tmp_path / "model", fields)
    with pytest.raises(LinkbotError, match=f"damaged.*{name}"):
        motion.load(tmp_path / "model")
