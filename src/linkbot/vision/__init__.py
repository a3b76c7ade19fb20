"""Pixels to a Scene."""
