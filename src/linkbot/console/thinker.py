"""Runs the networks for the page, in a thread of their own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from linkbot.console.board import Board
from linkbot.console.insight import Insight


class Thinker:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._thread = ThreadPoolExecutor(1)
        self._insight: tuple[object, Insight] | None = None

    @property
    def knowledge(self) -> object:
        """Changes whenever the robot has learned or forgotten something."""
        return self._board.lessons, self._board.dialogue["training"]

    async def ask[T](self, question: Callable[[Insight], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(self._answer, question))

    def _answer[T](self, question: Callable[[Insight], T]) -> T:
        knowledge = self.knowledge
        if self._insight is None or self._insight[0] != knowledge:
            self._insight = (knowledge, Insight(self._board.setup))
        return question(self._insight[1])
