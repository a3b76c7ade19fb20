"""Teaches a motion by hand to a stack that runs live. The benchmark uses it too."""

import time

from reading import said

from linkbot.evaluation.guiding import STEP, guide_through
from linkbot.nodes.client import wait_for


def show_by_hand(client, name, motions):
    """Returns when the robot says that it can do it, with the time at which the last demonstration ended."""
    arm, turns = client.watch("arm"), client.watch("dialogue")
    client.say(f"let me show you how to {name}", until=["said"])
    wait_for(lambda: arm and arm[-1].kind == "limp", "limp arms")
    for motion in motions:
        wait_for(lambda: turns[-1].kind == "watching", "the robot to watch")
        time.sleep(0.5)
        for joints in guide_through(motion):
            client.send("guide", joints)
            time.sleep(STEP)
        ended = time.time()
        wait_for(lambda: turns[-1].kind == "confirming", "the question")
        client.say("yes", until=["said"])
    wait_for(lambda: "I can now" in said(client.events), "the training", 180)
    return ended
