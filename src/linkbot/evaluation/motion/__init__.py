"""Scores and reports of an MTRNN."""
