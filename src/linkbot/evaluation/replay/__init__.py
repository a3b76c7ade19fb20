"""Runs a recording through the stack again, and scores what comes of it."""
