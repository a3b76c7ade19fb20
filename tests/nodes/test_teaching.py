from live_teaching import show_by_hand
from reading import kinds, touched

from linkbot.body.description import load_robot
from linkbot.evaluation.guiding import wave
from linkbot.nodes.client import wait_for


def test_wave_is_taught_through_the_running_stack_and_outlives_a_restart(live):
    stack, client = live("--speech", "off")
    nao = load_robot("nao")
    show_by_hand(client, "wave", [wave(nao, seed) for seed in range(3)])
    stack.interrupt()

    _, client = live("--speech", "off")
    joints = client.watch("joint_states")
    wait_for(lambda: joints, "joint states")
    assert kinds(client.say("please wave")) == ["heard", "meaning", "moving", "done"]
    assert min(reading.angles[nao.columns(["RShoulderPitch"])[0]] for reading in joints) < -0.5
    assert touched(client.say("hit green fast")) == ["green"]
