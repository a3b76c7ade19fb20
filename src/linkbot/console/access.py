"""Who may reach the console. Whoever does can move the arms, so every request passes here first."""

import hashlib
import hmac
import ipaddress
import os
import socket
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from linkbot.values.errors import LinkbotError

TOKEN_VARIABLE = "LINKBOT_CONSOLE_TOKEN"
SHORTEST_TOKEN = 16

_COOKIE = "linkbot-console"
_LONGEST_FORM = 4096  # bytes
_SIGN_IN = Path(__file__).parent / "templates" / "sign_in.html"
_HEADERS = {
    # NiceGUI needs inline scripts and `eval`. Nothing may come from another host.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    address = _ip_address(host)
    return address.is_loopback if address else host == "localhost"


def read_token(host: str) -> str:
    """From the environment, which no process list, parameter or bag shows. Empty if none is needed."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if len(token) < SHORTEST_TOKEN and (token or not is_loopback(host)):
        raise LinkbotError(
            f"The console on {host} needs a token of at least {SHORTEST_TOKEN} characters; "
            f"set one with `export {TOKEN_VARIABLE}=$(openssl rand -hex 12)`."
        )
    return token


class Doorman:
    """Lets through the console's own page, under a name of this machine, with the token if there is one."""

    def __init__(self, app: ASGIApp, host: str, token: str) -> None:
        self._app, self._host, self._token = app, host.lower(), token
        self._pass = hashlib.sha256(f"{_COOKIE}/{token}".encode(errors="replace")).hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else await self._refusal(scope, receive)
        if refusal and scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (refusal or self._app)(scope, receive, send_with_headers)

    async def _refusal(self, scope: Scope, receive: Receive) -> Response | None:
        visit = HTTPConnection(scope)
        host = visit.headers.get("host", "").lower()
        if not self._is_own_name(host):
            return PlainTextResponse("The console does not answer to that host name; use its address.", 403)
        if not _from_own_page(visit, host):
            return PlainTextResponse("The console takes no requests from other web pages.", 403)
        if not self._token or _same(visit.cookies.get(_COOKIE, ""), self._pass):
            return None
        if scope.get("method") == "POST" and scope["path"] == "/":
            return await self._sign_in(Request(scope, receive))
        return _sign_in_page("")

    def _is_own_name(self, host: str) -> bool:
        """Any port will do, since an SSH tunnel may end on another."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if is_loopback(name) or is_loopback(self._host):
            return is_loopback(name)
        machine = socket.gethostname().lower()
        return bool(_ip_address(name)) or name in (self._host, machine, f"{machine}.local")

    async def _sign_in(self, request: Request) -> Response:
        form = b""
        async for piece in request.stream():
            if len(form := form + piece) > _LONGEST_FORM:
                break
        given = parse_qs(form.decode(errors="replace")).get("token", [""])[0]
        if not _same(given.strip(), self._token):
            return _sign_in_page("That is not the token.")
        welcome = RedirectResponse("/", 303)
        welcome.set_cookie(_COOKIE, self._pass, httponly=True, samesite="strict")
        return welcome


def _from_own_page(visit: HTTPConnection, host: str) -> bool:
    if "origin" in visit.headers:
        return visit.headers["origin"].lower() in (f"http://{host}", f"https://{host}")
    # A link from elsewhere may open the page, which moves nothing. Nothing may be embedded.
    opens_page = visit.scope["path"] == "/" and visit.headers.get("sec-fetch-dest") == "document"
    return opens_page or visit.headers.get("sec-fetch-site", "none") in ("none", "same-origin")


def _sign_in_page(complaint: str) -> Response:
    return HTMLResponse(_SIGN_IN.read_text(encoding="utf-8").replace("<!-- complaint -->", complaint), 401)


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
