"""Motions improved by practice: the trials, their simulated table, and the core that plays the result."""
