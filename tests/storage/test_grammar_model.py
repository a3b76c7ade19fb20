import numpy as np
import pytest
import safetensors
import safetensors.numpy

from linkbot.grammar.model import PRESETS
from linkbot.grammar.training import train_grammar
from linkbot.storage.corpus import parse_example
from linkbot.storage.grammar_model import load_grammar, save_grammar
from linkbot.storage.model_file import open_model
from linkbot.values.errors import LinkbotError
from linkbot.values.paths import MODELS

LINES = ["touch drum ; touch the drum", "put cup left ; put the cup on the left", "touch cup ; touch the cup"]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_loaded_grammar_behaves_and_learns_as_the_saved_one(tmp_path, preset):
    trained = train_grammar([parse_example(line) for line in LINES], 3, preset)
    trained.learn(parse_example("push cup ; please push the cup"))
    save_grammar(tmp_path / "m", trained)
    loaded = load_grammar(tmp_path / "m")
    assert open_model(tmp_path / "m").fields["vocabulary"] == list(trained.vocabulary)
    for grammar in (trained, loaded):
        grammar.learn(parse_example("lift drum ; lift the drum"))
    for example in (*trained.examples, parse_example("put drum left ; put the drum on the left")):
        assert loaded.guesses(example.words) == trained.guesses(example.words)
        assert loaded.phrase(example.meaning) == trained.phrase(example.meaning)


@pytest.mark.parametrize(
    ("name", "change"),
    [("seed", None), ("slots", None), ("anchors", np.zeros(3)), ("knowledge", np.zeros(9, "u1"))],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, name, change):
    with safetensors.safe_open(MODELS / "scenes.safetensors", "np") as file:
        header = {key: value for key, value in file.metadata().items() if key != name}
    arrays = safetensors.numpy.load_file(MODELS / "scenes.safetensors") | {name: change}
    safetensors.numpy.save_file({k: v for k, v in arrays.items() if v is not None}, tmp_path / "m", header)
    with pytest.raises(LinkbotError, match=f"damaged.*`{name}`"):
        load_grammar(tmp_path / "m")
