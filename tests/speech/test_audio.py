import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from linkbot.speech import audio
from linkbot.speech.audio import RATE, Converter, read_audio
from linkbot.values.errors import LinkbotError


def tone(rate):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels"),
    [
        ("a.wav", "PCM_16", 16000, 1),
        ("a.wav", "PCM_U8", 8000, 1),
        ("a.wav", "ULAW", 8000, 1),
        ("a.WAV", "PCM_24", 44100, 2),
        ("a.wav", "FLOAT", 48000, 4),
        ("é b.flac", "PCM_16", 96000, 2),
        ("a.ogg", "VORBIS", 22050, 1),
    ],
)
def test_every_usual_format_reads_as_the_same_sound(tmp_path, name, subtype, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate, subtype)
    samples = read_audio(tmp_path / name)
    assert (samples.dtype, samples.shape) == (np.int16, (RATE,))
    assert np.abs(samples / 32768 - tone(RATE))[200:-200].max() < 0.04


def test_loud_floats_clip_and_do_not_wrap(tmp_path):
    soundfile.write(tmp_path / "a.wav", [2.0, -2.0], RATE, "FLOAT")
    assert read_audio(tmp_path / "a.wav").tolist() == [32767, -32768]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda file: None, "No such file"),
        (lambda file: file.mkdir(), "directory"),
        (lambda file: file.write_text("hit red slowly"), "as audio"),
        (lambda file: file.write_bytes(b""), "as audio"),
        (lambda file: soundfile.write(file, [np.nan], RATE, "FLOAT"), "not numbers"),
        (lambda file: soundfile.write(file, np.zeros(10), 2000), "2000 Hz"),
        (lambda file: soundfile.write(file, np.zeros(61 * 8000), 8000), "longer than"),
    ],
)
def test_bad_files_are_named_with_the_cause(tmp_path, monkeypatch, write, message):
    monkeypatch.setattr(audio, "LONGEST_FILE", 60)
    write(tmp_path / "bad.wav")
    with pytest.raises(LinkbotError, match=rf"bad\.wav.*{message}"):
        read_audio(tmp_path / "bad.wav")


@given(st.sampled_from([8000, 16000, 44100, 48000]), st.integers(1, 4), st.lists(st.integers(0, 9000)))
def test_a_stream_converts_alike_however_it_is_cut(rate, channels, cuts):
    values = np.random.default_rng(0).integers(-9000, 9000, 9000).astype(np.int16)
    converter = Converter(rate, channels)
    parts = [converter.convert(part) for part in np.split(values, sorted(cuts))]
    joined = np.concatenate([*parts, converter.convert(values[:0], last=True)])
    np.testing.assert_allclose(joined, Converter(rate, channels).convert(values, last=True), atol=1)
