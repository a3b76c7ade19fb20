"""The supervisor's state machine, and the gate before the cores."""
