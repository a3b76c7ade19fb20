"""Scripted skills: from a predicate such as `put guitar left` to a motion that keeps clear of the rest."""

from linkbot.body.skills.planner import Skills

__all__ = ["Skills"]
