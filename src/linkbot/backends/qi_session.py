"""One libqi session with a NAO, which no other linkbot can have at the same time."""

import os
import socket
import time
from collections.abc import Callable
from typing import Any

from linkbot.backends.qi_address import Address
from linkbot.values.errors import LinkbotError

# The robot lets one session at a time register this name, and frees it when that session ends.
SERVICE = "Linkbot"
PATIENCE = 5.0  # seconds for an answer


def load_qi() -> Any:
    try:
        import qi
    except ImportError as error:
        raise LinkbotError(
            "A real NAO needs the library libqi, which is built for Python 3.12 on x86-64 Linux; "
            "install linkbot there, with `pip install qi`."
        ) from error
    qi.logging.setLevel(qi.logging.SILENT)  # it would print among the results
    return qi


class _Login:
    """libqi's authenticator, and its factory."""

    def __init__(self, address: Address) -> None:
        self._address = address

    def newAuthenticator(self) -> "_Login":
        return self

    def initialAuthData(self) -> dict[str, str]:
        return {"user": self._address.user, "token": self._address.password}


class _Receiver:
    """All that the robot can call on this computer."""

    def __init__(self, on_audio: Callable[[bytearray], None]) -> None:
        def processRemote(channels: int, frames: int, stamp: Any, samples: bytearray) -> None:
            on_audio(samples)

        self.processRemote = processRemote


class Session:
    """Opening raises LinkbotError. Calls raise RuntimeError, as libqi's do."""

    def __init__(
        self, address: Address, services: tuple[str, ...], on_audio: Callable[[bytearray], None] | None
    ) -> None:
        self._qi = load_qi().Session()
        self._address, self._deadline = address, time.monotonic() + PATIENCE
        self._subscribers: list[Any] = []
        try:
            self._connect()
            self._services = {name: self._find(name) for name in services}
            self._claim(on_audio)
        except LinkbotError:
            self.close()
            raise

    @property
    def connected(self) -> bool:
        return bool(self._qi.isConnected())

    def start(self, method: str, *arguments: Any) -> Any:
        """Returns a future at once. `method` is such as "ALMotion.setAngles"."""
        service, name = method.split(".")
        return self._services[service].call(name, *arguments, _async=True)

    def call(self, method: str, *arguments: Any, seconds: float = PATIENCE) -> Any:
        return result(self.start(method, *arguments), seconds)

    def follow(self, event: str, callback: Callable[[Any], None]) -> None:
        subscriber = self.call("ALMemory.subscriber", event)
        result(subscriber.signal.connect(callback, _async=True))
        self._subscribers.append(subscriber)  # the events end with it

    def close(self) -> None:
        self._qi.close()

    def _soon(self, future: Any) -> Any:
        return result(future, max(0.5, self._deadline - time.monotonic()))

    def _connect(self) -> None:
        address = self._address
        if address.password:
            self._qi.setClientAuthenticatorFactory(_Login(address))
        try:
            self._soon(self._qi.connect(address.url, _async=True))
        except RuntimeError as error:
            login = f"as the user {address.user}" if address.password else "without a login"
            cause = " ".join(str(error).replace("Future timeout", "no answer").split()).rstrip(".")
            # The other end words some of these.
            cause = cause.replace(address.password, "...") if address.password else cause
            raise LinkbotError(
                f"Cannot reach NAO at {address.url} {login} ({cause}); check that it is on, and the "
                "address and scheme: tcp://HOST:9559, or tcps://HOST:9503 with LINKBOT_PASSWORD set."
            ) from None

    def _find(self, service: str) -> Any:
        try:
            return self._soon(self._qi.service(service, _async=True))
        except RuntimeError as error:
            raise LinkbotError(
                f"The robot at {self._address.url} does not offer {service}; wait until it has booted."
            ) from error

    def _claim(self, on_audio: Callable[[bytearray], None] | None) -> None:
        url = "tcp://127.0.0.1:0"
        try:
            if on_audio:
                url = os.environ.get("LINKBOT_QI_LISTEN_URL") or f"tcp://{self._own_address()}:0"
            self._soon(self._qi.listen(url, _async=True))
        except (RuntimeError, OSError) as error:
            raise LinkbotError(
                f"Cannot listen for NAO's audio on {url}; set LINKBOT_QI_LISTEN_URL to tcp://THIS_COMPUTER:PORT."
            ) from error
        self._receiver = _Receiver(on_audio or (lambda samples: None))
        try:
            self._soon(self._qi.registerService(SERVICE, self._receiver, _async=True))
        except RuntimeError as error:
            problem = (
                "is in use by another linkbot; end that one, or restart the robot if its computer is gone"
                if "already registered" in str(error)
                else "would not register linkbot; check the link, and try again"
            )
            raise LinkbotError(f"The NAO at {self._address.url} {problem}.") from error

    def _own_address(self) -> str:
        """On the network that leads to the robot, so that no other can send audio. Nothing is sent."""
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((self._address.host, self._address.port))
            return str(probe.getsockname()[0])


def result(future: Any, seconds: float = PATIENCE) -> Any:
    return future.value(round(1000 * seconds))
