import time

from reading import kinds

from linkbot.nodes.client import wait_for
from linkbot.speech.mouth import Mouth
from linkbot.speech.voice import Voice


def test_a_speech_program_that_never_exits_holds_up_no_tick_and_unmutes_the_microphone():
    sent = []
    mouth = Mouth(lambda topic, value: sent.append(value), 0, Voice(["sleep", "600"], timeout=0.5))
    mouth.on_say("a", 0)
    mouth.tick(0)
    assert kinds(sent) == ["off", "on"]  # neither call has waited for the program
    wait_for(lambda: mouth.tick(time.time()) or len(sent) > 2, "silence")
    assert kinds(sent) == ["off", "on", "off"]
    assert "timed out" in mouth.notice(0)
    mouth.close(0)
