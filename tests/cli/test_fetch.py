import huggingface_hub
import numpy as np
import pytest
from click.testing import CliRunner
from listening import speech
from safetensors.numpy import save_file

from linkbot.cli import main
from linkbot.grammar.frames import encoder_store
from linkbot.speech.files import transcribe
from linkbot.speech.recognisers import load_recogniser
from linkbot.speech.whisper import store
from linkbot.values.errors import LinkbotError


@pytest.fixture
def go_offline(tmp_path, monkeypatch):
    """With an empty cache, too."""

    def refuse(*_):
        raise ConnectionError

    def go():
        for module in (store, encoder_store):
            monkeypatch.setattr(module, "cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)

    return go


def test_a_fetched_folder_works_on_an_offline_machine(tmp_path, go_offline):
    result = CliRunner().invoke(main, ["fetch", "--out", str(tmp_path / "stick")])
    assert result.stdout == f"{tmp_path / 'stick'}\n"
    go_offline()
    assert "go online" in CliRunner().invoke(main, ["fetch"]).stderr
    assert transcribe(load_recogniser("whisper", [], str(tmp_path / "stick")), speech("yes")) == "yes"
    with pytest.raises(LinkbotError, match="go online"):
        encoder_store.fetch_encoder()
    assert CliRunner().invoke(main, ["fetch", str(tmp_path / "stick")]).exit_code == 0
    assert len(encoder_store.load_encoder.__wrapped__().encode([("take", "it")])[0]) == 2


def test_a_published_folder_is_shrunk_with_little_loss(tmp_path, go_offline):
    go_offline()
    matrix = np.random.default_rng(0).normal(size=(7, 16)).astype(np.float16)
    save_file(
        {"model.encoder.conv1.weight": matrix, "model.decoder.embed_tokens.weight": matrix + 1},
        tmp_path / store.ORIGINAL,
    )
    (tmp_path / store.TOKENIZER).write_text('{"model": {"type": "BPE", "vocab": {}, "merges": []}}')
    weights, _ = store.load(store.fetch(str(tmp_path)))
    restored = weights["encoder.conv1.weight"] * weights["encoder.conv1.scale"][:, None]
    np.testing.assert_allclose(restored[:7], matrix, atol=0.02)


@pytest.mark.parametrize(
    ("name", "message"), [(store.WEIGHTS, "damaged"), (store.ORIGINAL, "download it again")]
)
def test_a_damaged_model_is_named(tmp_path, go_offline, name, message):
    go_offline()
    (tmp_path / name).write_bytes(b"cut short")
    result = CliRunner().invoke(main, ["fetch", str(tmp_path)])
    assert result.exit_code == 1
    assert message in result.stderr
    assert str(tmp_path) in result.stderr
