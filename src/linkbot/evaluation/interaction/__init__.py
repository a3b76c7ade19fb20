"""Interaction trials: a user, simulated or real, works through tasks with the simulated robot."""
