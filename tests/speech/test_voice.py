import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

from linkbot.speech.audio import RATE, read_audio
from linkbot.speech.files import transcribe
from linkbot.speech.voice import Voice, synthesise
from linkbot.values.errors import LinkbotError

PROGRAM = """
text=$(cat); printf "%s\\n" "$text" >> "$0"
case $text in hang) exec sleep 600;; fail) echo broken >&2; exit 1;; esac
"""


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def spoken(tmp_path):
    (tmp_path / "spoken").touch()
    return tmp_path / "spoken"


def test_texts_come_in_order_and_a_hung_program_times_out(spoken):
    voice = Voice(["sh", "-c", PROGRAM, str(spoken)], timeout=1)
    for text in ("one", "two", "three", "hang"):
        voice.say(text)
    assert voice.speaking
    wait_for(lambda: not voice.speaking)
    assert spoken.read_text().split() == ["one", "two", "three", "hang"]
    assert "timed out" in voice.fault
    for text, fault in (("fail", "broken"), ("fine", "")):
        voice.say(text)
        wait_for(lambda: not voice.speaking)
        assert fault in voice.fault
    assert voice.fault == ""
    voice.close()


def test_cancel_cuts_off_the_text_and_drops_the_queue(spoken):
    voice = Voice(["sh", "-c", PROGRAM, str(spoken)], timeout=600)
    voice.say("hang")
    voice.say("never")
    wait_for(spoken.read_text)
    voice.cancel()
    voice.say("--help <b>[[after]]</b> \\pau=9000\\ \x01")
    wait_for(lambda: not voice.speaking)
    assert spoken.read_text().splitlines() == ["hang", "--help b after /b pau=9000"]
    assert voice.fault == ""
    voice.close()


def test_without_a_sound_device_it_never_mutes_the_microphone(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(query_devices=list))
    voice = Voice()
    voice.say("hello")
    assert not voice.speaking
    assert "no sound device" in voice.fault
    voice.close()


def test_pyttsx3_says_the_whole_text(tmp_path, whisper):
    code = (
        "import sys, pathlib, linkbot.speech.speaker as s; s.render(sys.argv[1], pathlib.Path(sys.argv[2]))"
    )
    subprocess.run(
        [sys.executable, "-c", code, "point to the left slowly", tmp_path / "a.wav"], check=True, timeout=60
    )
    assert transcribe(whisper, read_audio(tmp_path / "a.wav")) == "point to the left slowly"


def test_synthesise_takes_options_as_text_and_names_a_wrong_voice():
    samples = synthesise("--version")
    assert samples.dtype == np.int16
    assert 0.3 < len(samples) / RATE < 3
    with pytest.raises(LinkbotError, match="nobody"):
        synthesise("hello", "nobody")
