"""Scripted skills: from a predicate such as `put guitar left` to a motion that is clear of everything else."""

from linkbot.body.skills.planner import Skills

__all__ = ["Skills"]
