"""The network between linkbot and the stand-in NAO."""

import contextlib
import re
import socket
import struct
import threading

_HEADER = 28  # bytes before each of libqi's messages
# A value of type `s` that is at least 4096 bytes long.
_LONG_TEXT = re.compile(rb"\x01\0\0\0s(?=.[\x10-\xff]\0\0|..[\x01-\xff]\0)", re.DOTALL)


class Wire:
    """Like a radio link, it keeps what is sent while it is cut, and delivers that afterwards.

    libqi's Python binding can send bytes only as text, where a robot sends a raw buffer. The two differ
    in one letter on the wire, which is put right here.
    """

    def __init__(self, robot_port, tls=None):
        self._robot_port, self._tls = robot_port, tls
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port = self._server.getsockname()[1]
        self.open = threading.Event()
        self.open.set()
        self.greetings = []  # each client's first message, which holds its login
        self._sockets = []
        threading.Thread(target=self._accept, daemon=True).start()

    def drop(self):
        """End every connection, as a restart of the robot would."""
        while self._sockets:
            with contextlib.suppress(OSError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while True:
            with contextlib.suppress(OSError):
                client, _ = self._server.accept()
                client = self._tls.wrap_socket(client, server_side=True) if self._tls else client
                robot = socket.create_connection(("127.0.0.1", self._robot_port))
                self._sockets += [client, robot]
                for ends in ((client, robot, True), (robot, client, False)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink, first):
        with contextlib.suppress(OSError), source.makefile("rb") as stream:
            while len(header := stream.read(_HEADER)) == _HEADER:
                body = stream.read(struct.unpack_from("<I", header, 8)[0])
                if first:
                    first = self.greetings.append(body)
                self.open.wait()
                sink.sendall(header + _LONG_TEXT.sub(b"\x01\0\0\0r", body, count=1))
        self.open.wait()
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
