import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from listening import quiet, speech

from linkbot.speech.files import transcribe
from linkbot.speech.recognisers import load_recogniser
from linkbot.speech.whisper import network, store
from linkbot.speech.whisper.decoder import Decoder, Path, Tokens
from linkbot.speech.whisper.judge import clear_winner
from linkbot.speech.whisper.kernels import times_few
from linkbot.values.errors import LinkbotError


@given(st.integers(1, 7), st.integers(1, 70), st.integers(1, 5))
def test_the_kernel_is_a_matrix_product(count, width, fours):
    rng = np.random.default_rng(width)
    rows = rng.normal(size=(count, width)).astype(np.float32)
    weight = rng.integers(-127, 128, (4 * fours, width)).astype(np.int8)
    np.testing.assert_allclose(times_few(rows, weight), rows @ weight.T, atol=0.01)


@pytest.fixture(scope="module")
def parts():
    weights, tokenizer = store.load(store.fetch())
    return network.Network(weights), Tokens(tokenizer)


def test_stand_ins_give_what_the_whole_padding_gives(parts, monkeypatch):
    net, tokens = parts

    def probabilities():
        decoder = Decoder(net, tokens, net.encode(speech("point to the guitar")), [])
        return np.exp(decoder.follow(Path(tuple(tokens.encode(" Point to the guitar")))))

    quick = probabilities()
    monkeypatch.setattr(network, "STAND_INS", 700)
    assert np.abs(quick - probabilities()).max() < 0.15


def test_paths_in_one_step_do_not_see_each_other(parts):
    net, tokens = parts
    sound = net.encode(speech("hit red slowly"))
    lines = [tuple(tokens.encode(text)) for text in (" Hit red", " It ran")]
    decoder, paths = Decoder(net, tokens, sound, []), [Path(), Path()]
    for length in (1, 2):
        for path, line in zip(paths, lines, strict=True):
            path.tokens = line[:length]
        rows = decoder.step(paths)
    for row, line in zip(rows, lines, strict=True):
        np.testing.assert_allclose(row, Decoder(net, tokens, sound, []).follow(Path(line))[-1], atol=0.01)


@pytest.mark.parametrize(
    ("rival", "score", "taught", "accepted"),
    [
        ("hit the red belt", 0.0, False, True),
        ("hit the red box", 0.0, False, False),
        ("don't hit the red bell", -2.2, False, False),
        ("hit the right bell", -2.5, True, False),
        ("hit the right bell", -5.0, True, True),
        ("hit red bell", -2.1, True, True),
    ],
)
def test_only_harmless_doubt_is_overruled(rival, score, taught, accepted):
    best = Path(words=("hit", "the", "red", "bell"), score=-2.0)
    other = Path(words=tuple(rival.split()), score=score, taught=taught)
    assert (clear_winner([best, other], strict=False) is best) == accepted


def test_a_lesson_makes_its_words_acceptable(bell_sentences):
    text = "before you put the guitar on the left point to the violin"
    recogniser = load_recogniser("whisper", bell_sentences)
    assert transcribe(recogniser, speech(text)) == ""
    recogniser.set_sentences([*bell_sentences, tuple(text.split())])
    assert transcribe(recogniser, speech(text)) == text


def test_a_long_recording_is_cut_between_sentences(whisper):
    samples = np.concatenate([quiet(9), speech("hit red slowly"), quiet(9.2), speech("point left fast")])
    assert transcribe(whisper, samples) == "hit red slowly point left fast"


def test_unknown_names_list_the_choices():
    with pytest.raises(LinkbotError, match="whisper, vosk"):
        load_recogniser("sphinx", [])
    with pytest.raises(LinkbotError, match=r"tiny\.en, base\.en"):
        load_recogniser("whisper", [], "huge")
