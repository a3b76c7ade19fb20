"""Whisper on one CPU thread, in NumPy and Numba, searched against the taught words."""
