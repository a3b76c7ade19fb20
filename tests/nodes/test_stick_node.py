import time

import numpy as np

from linkbot.evaluation.stick_user import Gamepad
from linkbot.nodes.client import wait_for


def test_a_gamepad_jogs_the_arm_at_40_hz_while_its_button_is_held(live):
    _, client = live("--stick", "pad", "--speech", "off")
    pad, targets, commands = (
        Gamepad(client.send),
        client.watch("joint_target"),
        client.watch("joint_commands"),
    )

    def play(seconds):
        for _ in range(round(seconds / pad.period)):
            pad.tick(time.time())
            time.sleep(pad.period)

    play(0.5)
    pad.held = True
    play(0.1)
    pad.axes[3] = 1
    play(1)
    pad.held = False
    play(0.1)
    wait_for(lambda: targets and targets[-1].final, "the release")
    assert len({target.owner for target in targets}) == 1
    assert 0.02 < np.median(np.diff([target.stamp for target in targets])) < 0.03
    assert np.abs(commands[-1].angles - commands[0].angles).max() > 0.3
    assert "stopped" not in [event.kind for event in client.events]
