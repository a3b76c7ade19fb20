"""Where the console listens."""

import contextlib
import errno
import socket
import threading
import time
import webbrowser

from linkbot.stack.graph import has_display
from linkbot.values.errors import LinkbotError


def listen(host: str, port: int) -> socket.socket:
    if not 0 < port < 65536:
        raise LinkbotError(f"There is no port {port}; give --console-port a number from 1024 to 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LinkbotError(
                f"Port {port} is in use; end the program that holds it, or choose another --console-port."
            ) from error
        raise LinkbotError(
            f"The console cannot listen on port {port} of {host}; "
            "give --console-host an address of this machine, and --console-port a number from 1024 on."
        ) from error


def page_address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


def has_browser() -> bool:
    """Without a display, `webbrowser` would settle for one that runs in the terminal."""
    try:
        return has_display() and bool(webbrowser.get())
    except webbrowser.Error:
        return False


def open_when_served(host: str, port: int) -> None:
    """Show the page in the user's browser, in the background. Raises LinkbotError if the port is taken."""
    listen(host, port).close()

    def wait_and_open() -> None:
        while True:
            with contextlib.suppress(OSError), socket.create_connection((host, port)):
                break
            time.sleep(0.1)
        webbrowser.open(page_address(host, port))

    threading.Thread(target=wait_and_open, daemon=True).start()
