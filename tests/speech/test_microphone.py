"""Against a stand-in for PortAudio: test machines have no sound device."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from linkbot.speech import microphone
from linkbot.speech.microphone import Microphone
from linkbot.values.errors import LinkbotError

DEVICES = [("HDMI", 0), ("Built-in Mic", 2), ("USB Mic", 1), ("default", 32)]


@pytest.fixture
def sound(monkeypatch):
    class InputStream(SimpleNamespace):
        def start(self):
            if sound.busy:
                raise sound.PortAudioError("Device unavailable")
            self.active, sound.stream = True, self

        def close(self):
            self.active = False

    devices = [
        {"index": index, "name": name, "max_input_channels": inputs, "default_samplerate": 48000.0}
        for index, (name, inputs) in enumerate(DEVICES)
    ]
    sound = SimpleNamespace(
        devices=devices,
        busy=False,
        query_devices=lambda: devices,
        default=SimpleNamespace(device=(3, 0)),
        InputStream=InputStream,
        PortAudioError=type("PortAudioError", (Exception,), {}),
        _terminate=lambda: None,
        _initialize=lambda: None,
    )
    monkeypatch.setitem(sys.modules, "sounddevice", sound)
    return sound


@pytest.mark.parametrize(("wanted", "name"), [("", "default"), ("2", "USB Mic"), (" usb", "USB Mic")])
def test_choice_by_number_or_part_of_the_name(sound, wanted, name):
    assert Microphone(print, wanted).name == name


@pytest.mark.parametrize("wanted", ["0", "9", "webcam", "mic"])
def test_a_wrong_or_ambiguous_choice_lists_the_microphones(sound, wanted):
    with pytest.raises(LinkbotError, match=r"choose from 1 \(Built-in Mic\), 2 \(USB Mic\)"):
        Microphone(print, wanted)


def test_no_microphone_or_a_busy_one_is_a_plain_error(sound):
    sound.busy = True
    with pytest.raises(LinkbotError, match="Cannot open the microphone 'default'"):
        Microphone(print).start()
    del sound.devices[1:]
    with pytest.raises(LinkbotError, match="no microphone"):
        Microphone(print)


def test_blocks_arrive_converted_until_it_is_unplugged(sound, monkeypatch):
    blocks = []
    device = Microphone(blocks.append)
    assert not device.alive
    device.start()
    for _ in range(100):
        sound.stream.callback(np.full((480, sound.stream.channels), 1000, np.int16), 480, None, None)
    assert device.alive
    assert len(np.concatenate(blocks)) == pytest.approx(16000, abs=500)
    assert np.median(np.concatenate(blocks)) == 1000
    monkeypatch.setattr(microphone, "SILENT_FOR", 0)
    assert not device.alive
    device.close()
    assert not sound.stream.active
