"""The dialogue's two state machines: whose turn it is, and which of the paper's four modes it is in."""

from typing import Any

from transitions import Machine

# Turns in which the robot waits for an answer.
QUESTIONS = ["asking", "confirming", "listening", "watching"]

TURNS: list[dict[str, Any]] = [
    {"trigger": "ask", "source": "ready", "dest": "asking"},
    {"trigger": "confirm", "source": "ready", "dest": "confirming"},
    {"trigger": "listen", "source": "ready", "dest": "listening"},
    {"trigger": "watch", "source": "ready", "dest": "watching"},
    {"trigger": "act", "source": "ready", "dest": "acting"},
    {"trigger": "settle", "source": [*QUESTIONS, "acting"], "dest": "ready"},
    {"trigger": "stop", "source": ["ready", *QUESTIONS, "acting"], "dest": "holding"},
    {"trigger": "resume", "source": "holding", "dest": "ready"},
]

MODES = ["test_actions", "teach_actions", "test_scenes", "teach_scenes"]


def turn_machine() -> Any:
    states = ["ready", *QUESTIONS, "acting", "holding"]
    return Machine(states=states, transitions=TURNS, initial="ready", auto_transitions=False)


def mode_machine() -> Any:
    """Any mode follows any other, by the trigger of its name."""
    changes = [{"trigger": mode, "source": "*", "dest": mode} for mode in MODES]
    return Machine(states=MODES, transitions=changes, initial=MODES[0], auto_transitions=False)
