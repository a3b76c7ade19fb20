import itertools

import numpy as np
import pytest
import soxr
from listening import Room, quiet, speech

from linkbot.speech.audio import RATE, Converter, to_samples
from linkbot.speech.hearing import Glance, Heard
from linkbot.speech.listener import Utterance
from linkbot.speech.vocabulary import Vocabulary

COMMAND = "hit red slowly"


def bursts(seconds):
    """Motor noise: a whine with hiss, on and off four times a second."""
    time = np.arange(int(seconds * RATE)) / RATE
    whine = sum(np.sin(2 * np.pi * 230 * n * time) / n for n in range(1, 6))
    return 500 * (whine + np.random.default_rng(1).normal(size=len(time))) * (time % 0.25 < 0.15)


@pytest.mark.parametrize("block", [0.01, 0.2])
def test_a_command_comes_once_and_soon_after_its_end(whisper, block):
    room = Room(whisper, block).play(0.5, "Please hit the red bell slowly.")
    end = room.now
    (heard,) = room.play(0.6).events
    assert heard.text == "please hit the red bell slowly"
    assert heard.ended == pytest.approx(end, abs=0.1)
    assert 0.5 < heard.confidence <= 1
    assert room.play(2).events == [heard]


def test_flush_finishes_a_recording_without_silence_around_it(whisper):
    room = Room(whisper).play("hit left fast")
    assert [event.text for event in room.listener.flush(room.now)] == ["hit left fast"]
    assert room.listener.flush(room.now) == []


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("don't hit the red bell slowly", "don't"),
        ("hit the yellow bell slowly", "yellow"),
        ("I hit the red bell yesterday", "yesterday"),
        ("what time is lunch today", "lunch"),
    ],
)
def test_other_talk_is_not_bent_into_a_command(whisper, text, foreign):
    (heard,) = Room(whisper, 0.2).play(0.4, text, 2).events
    assert heard.text == ""
    assert foreign in heard.free_text.split()


@pytest.mark.parametrize("answer", ["yes", "no", "slowly", "resume"])
def test_one_word_answers_are_not_kept_waiting(whisper, answer):
    assert Room(whisper).play(0.4, answer, 0.6).texts == [answer]


def test_a_pause_does_not_cut_off_a_negation(whisper):
    room = Room(whisper, 0.2).play(0.4, "don't", 1.0, "hit the red bell slowly", 2)
    assert [event.text for event in room.events] == [""]


def test_a_pause_does_not_split_an_unfinished_command(whisper):
    room = Room(whisper, 0.2).play(0.4, "hit the red bell", 0.9, "slowly", 0.6)
    assert room.texts == ["hit the red bell slowly"]


def test_new_words_come_through_only_while_teaching(whisper):
    room = Room(whisper, 0.2).play(0.4, "shake the yellow box", 2)
    assert room.texts == []
    room.listener.open_vocabulary = True
    assert room.play("shake the yellow box", 2).texts == ["shake the yellow box"]


def test_the_robot_does_not_obey_its_own_late_echo(whisper):
    room = Room(whisper, 0.17).play(0.5)
    room.listener.set_robot_speaking(True, room.now)
    echo = speech(COMMAND)
    room.play(0.3, echo[: -int(0.3 * RATE)])
    room.listener.set_robot_speaking(False, room.now)
    assert room.play(echo[-int(0.3 * RATE) :], 2).events == []
    assert room.play(COMMAND, 1).texts == [COMMAND]


def test_motor_noise_is_no_command_and_hides_no_stop(whisper):
    room = Room(whisper, 0.2).play(0.5, bursts(2), 0.6)
    assert [(event.text, event.free_text) for event in room.events] == [("", "")]
    word = np.concatenate([quiet(0.5), speech("stop"), quiet(0.5)])
    assert room.play(word + bursts(2)[: len(word)]).stops


def test_stop_is_heard_inside_a_sentence_which_is_then_dropped(whisper):
    room = Room(whisper).play(0.4, "hit the red bell", 0.05, "stop")
    end = room.now
    room.play(0.05, "hit the blue bell slowly", 2)
    assert room.events == room.stops
    assert len(room.stops) == 1
    assert room.stops[0].time < end + 0.35


def test_stop_is_heard_while_the_robot_speaks(whisper):
    room = Room(whisper).play(0.4)
    room.listener.set_robot_speaking(True, room.now)
    room.play(
        speech("I cannot see a green bell") / 2, 0.1, speech("stop", "en-gb"), speech("Which one?") / 2, 1
    )
    assert [stop.word for stop in room.events] == ["stop"]


def test_push_to_talk_hears_only_stop_until_the_key_is_down(whisper):
    room = Room(whisper, 0.2, push_to_talk=True).play(0.4, COMMAND, 1, "stop", 1)
    assert room.events == room.stops != []
    room.listener.set_talk(True, room.now)
    room.play(0.2, "hit the red bell", 2, "slowly")
    assert room.texts == []
    assert [event.text for event in room.listener.set_talk(False, room.now)] == ["hit the red bell slowly"]


@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2), (48000, 4)])
def test_rates_and_channels_give_the_same_text(whisper, rate, channels):
    wave = soxr.resample(speech("point at the green bell slowly").astype(float), RATE, rate)
    frames = np.zeros((len(wave), channels))
    frames[:, -2:] = wave[:, None]  # NAO's front pair comes last
    samples = Converter(rate, channels).convert(to_samples(frames.ravel()))
    assert Room(whisper, 0.2).play(0.4, samples, 0.6).texts == ["point at the green bell slowly"]


class Counting:
    """A recogniser that only counts the work asked of it."""

    vocabulary = Vocabulary([("go",)])

    def __init__(self):
        self.calls = 0

    def begin(self, open_vocabulary=False, stop_words=()):
        return self

    def add(self, samples):
        pass

    def glance(self):
        self.calls += 1
        return Glance()

    def conclude(self):
        self.calls += 1
        return Heard(("go",), ("go",), 1.0)


def test_steady_noise_and_clicks_cost_no_recognition():
    recogniser = Counting()
    assert Room(recogniser, 0.03, hiss=500).play(10, np.full(30, 20000), 10).events == []
    assert recogniser.calls == 0


def test_a_slow_machine_keeps_up_with_endless_talk_and_takes_none_of_it_as_a_command():
    recogniser = Counting()
    seconds_a_call = 0.5
    room = Room(recogniser, stopwatch=itertools.count(0, seconds_a_call).__next__).play(0.5, bursts(60), 1)
    assert 40 < recogniser.calls < 60 / seconds_a_call * 0.8
    assert [event.text for event in room.of(Utterance)] == [""]
