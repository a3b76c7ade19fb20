"""Corrects a scripted skill by sight and touch while it runs."""
