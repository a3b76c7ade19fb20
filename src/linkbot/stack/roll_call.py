"""Keeps track of each node's health, and tells the user of every change."""

import time
from collections.abc import Collection

from linkbot.stack.log import log
from linkbot.values.health import Health, Level

_SLOW_START = 8.0  # seconds after which the user is told what is being waited for
_SILENT = 3.5
_LONGEST_TURN = 0.5  # any more between two calls, and it was this process that was away


class RollCall:
    """By the computer's clock, since a simulator's may be slow or missing."""

    def __init__(self, namespace: str, nodes: Collection[str]) -> None:
        prefix = f"/{namespace.strip('/')}/".replace("//", "/")
        self._nodes = {prefix + node: node for node in nodes}
        self._health: dict[str, tuple[float, Health]] = {}
        self._shown: dict[str, tuple[str, bool]] = {}  # the last message, and whether it was a fault
        self._called_at, self._awake = time.monotonic(), 0.0
        self.unwell_for = 0.0

    def take(self, reports: list[Health]) -> None:
        for report in reports:
            if report.node in self._nodes:
                self._health[self._nodes[report.node]] = (self._awake, report)

    def call(self, quiet: bool) -> dict[str, str]:
        """Each node's fault. `quiet` keeps those of a usual start from the user."""
        before, self._called_at = self._called_at, time.monotonic()
        passed = min(self._called_at - before, _LONGEST_TURN)
        self._awake += passed
        faults = {node: fault for node in self._nodes.values() if (fault := self._fault(node))}
        self.unwell_for = self.unwell_for + passed if faults else 0.0
        if not (quiet and faults and self.unwell_for <= _SLOW_START):
            for node in self._nodes.values():
                self._show(node, faults.get(node, ""), quiet)
        return faults

    def _fault(self, node: str) -> str:
        if node not in self._health:
            return "It has not started yet."
        heard_at, report = self._health[node]
        if self._awake - heard_at > _SILENT:
            return "It no longer answers."
        return report.message if report.level >= Level.ERROR else ""

    def _show(self, node: str, fault: str, quiet: bool) -> None:
        report = None if fault else self._health[node][1]
        message = fault or (report.message if report and report.level == Level.WARN else "")
        shown, was_fault = self._shown.get(node, ("", False))
        if message and message != shown:
            log(f"{node}: {message}")
        elif was_fault and not (message or quiet):
            log(f"{node}: It works again.")
        self._shown[node] = (message, bool(fault))
