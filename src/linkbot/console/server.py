"""The web server. It has one thread for the direct lines, and another for the UI library."""

import asyncio
import socket
import threading
from collections.abc import Awaitable
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import ui
from starlette.routing import Mount, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from linkbot.console.access import Doorman
from linkbot.console.board import Board
from linkbot.console.lines import Lines
from linkbot.console.page import build_page
from linkbot.console.thinker import Thinker

_STATIC = Path(__file__).parent / "static"
_LARGEST_MESSAGE = 1 << 20  # bytes


class Aside:
    """Runs an app on an event loop of its own, so that a stop never waits for a page to be built."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._loop = app, asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        home = asyncio.get_running_loop()
        call = self._app(
            scope, lambda: _run_on(home, receive()), lambda message: _run_on(home, send(message))
        )
        await _run_on(self._loop, call)


async def _run_on[T](loop: asyncio.AbstractEventLoop, work: Awaitable[T]) -> T:
    async def run() -> T:
        return await work

    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(run(), loop))


class Server:
    """NiceGUI keeps its pages in globals, so a process can hold only one of these."""

    def __init__(self, board: Board, listener: socket.socket, token: str) -> None:
        self._lines = Lines(board)
        pages = Aside(_pages(board))
        router = Router(
            [*self._lines.routes, Mount("/static", StaticFiles(directory=_STATIC))], default=pages
        )

        async def route(scope: Scope, receive: Receive, send: Send) -> None:
            await (pages if scope["type"] == "lifespan" else router)(scope, receive, send)

        settings = uvicorn.Config(
            Doorman(route, board.setup.options.console_host, token),
            interface="asgi3",
            log_level="error",
            proxy_headers=False,
            ws_max_size=_LARGEST_MESSAGE,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=4,  # longer than a page's wait for a new picture
            timeout_keep_alive=3600,  # so that a stop seldom has to open a connection first
        )
        self._server = uvicorn.Server(settings)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    @property
    def serving(self) -> bool:
        return self._server.started and self._thread.is_alive()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(5)
        self._lines.close()


def _pages(board: Board) -> FastAPI:
    app, thinker = FastAPI(openapi_url=None), Thinker(board)
    ui.page("/", response_timeout=30)(lambda: build_page(board, thinker))
    ui.run_with(
        app,
        title="linkbot",
        favicon=_STATIC / "icon.svg",
        language="en-US",
        binding_refresh_interval=None,
        reconnect_timeout=5,
        gzip_middleware_factory=None,
        tailwind=False,
        show_welcome_message=False,
    )
    return app
