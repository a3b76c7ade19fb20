"""The page's direct lines, which bypass the UI library: stop, the microphone and the pictures."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from linkbot.console.board import Board
from linkbot.console.pictures import CameraPicture, Frame, RobotPicture
from linkbot.speech.audio import RATE, Converter
from linkbot.values.errors import LinkbotError

_FRAME_PERIOD = 1 / 15  # seconds
_DRAWING_SHARE = 0.3  # of the time, at most; a busy machine gets fewer pictures
_LONGEST_WAIT = 1.0  # seconds after which a page that waits for a change must ask again
_REFUSED = 4000  # a WebSocket's closing code whose reason the page shows


def why_no_microphone(board: Board) -> str:
    """Empty if the browser's microphone can be used."""
    options = board.setup.options
    if "speech_in" not in board.nodes:
        return "This run has no speech recogniser."
    if board.setup.kind.hears or (options.audio_rate, options.audio_channels) != (RATE, 1):
        return "The robot listens through its own microphones: just speak."
    return ""


class Lines:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._studio = ThreadPoolExecutor(1)
        self._robot, self._camera = RobotPicture(board), CameraPicture(board)
        self._speaker: WebSocket | None = None

    @property
    def routes(self) -> list[BaseRoute]:
        return [
            Route("/stop", self._stop, methods=["POST"]),
            WebSocketRoute("/microphone", self._listen),
            WebSocketRoute("/pictures/robot", self._show_robot),
            WebSocketRoute("/pictures/camera", self._show_camera),
        ]

    def close(self) -> None:
        self._studio.submit(self._robot.close)
        self._studio.shutdown()

    async def _stop(self, request: Request) -> Response:
        self._board.stop()
        return Response(status_code=204)

    async def _listen(self, page: WebSocket) -> None:
        """Takes 16-bit mono at the rate in the query. Two pages at once would be chopped together."""
        board, rate = self._board, page.query_params.get("rate", "")
        await page.accept()
        try:
            if reason := why_no_microphone(board):
                raise LinkbotError(reason)
            converter = Converter(int(rate[:9]) if rate.isdecimal() else 0, 1)
        except LinkbotError as error:
            await page.close(_REFUSED, str(error))
            return
        self._speaker = page
        board.tell("listening", "talk", board.setup.clock())
        try:
            while (block := (await page.receive()).get("bytes")) is not None:
                if self._speaker is not page:
                    await page.close(_REFUSED, "Another page has taken over the microphone.")
                    return
                board.send("audio", converter.convert(np.frombuffer(block, "<i2", len(block) // 2)))
        finally:
            if self._speaker is page:
                board.tell("listening", "release", board.setup.clock())

    async def _show_robot(self, page: WebSocket) -> None:
        self._board.pages += 1
        try:
            await self._show(page, self._robot.frame)
        finally:
            self._board.pages -= 1

    async def _show_camera(self, page: WebSocket) -> None:
        await self._show(page, self._camera.frame)

    async def _show(self, page: WebSocket, make: Callable[[], Frame | None]) -> None:
        """One picture for each request, so that nothing is drawn or queued for a page that has frozen."""
        await page.accept()
        shown = None
        with contextlib.suppress(WebSocketDisconnect):
            while (await page.receive())["type"] == "websocket.receive":
                try:
                    frame, pause = await self._next(make, shown)
                except LinkbotError as error:
                    await page.close(_REFUSED, str(error)[:120])
                    return
                if frame is None or frame == shown:
                    await page.send_text("null")
                    continue
                await page.send_bytes(frame.jpeg)
                await page.send_text(msgspec.json.encode(frame.marks).decode())
                shown = frame
                await asyncio.sleep(pause)

    async def _next(
        self, make: Callable[[], Frame | None], shown: Frame | None
    ) -> tuple[Frame | None, float]:
        """The next picture that differs, if one comes soon, and how long to rest after it."""
        deadline = time.monotonic() + _LONGEST_WAIT
        while True:
            began = time.monotonic()
            frame = await asyncio.wrap_future(self._studio.submit(make))
            took = time.monotonic() - began
            if frame != shown or began > deadline:
                return frame, min(max(_FRAME_PERIOD, took / _DRAWING_SHARE) - took, _LONGEST_WAIT / 2)
            await asyncio.sleep(_FRAME_PERIOD)
