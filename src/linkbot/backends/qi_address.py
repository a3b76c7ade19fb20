"""Where a NAO is, and how to log in."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from linkbot.values.errors import LinkbotError

_PORTS = {"tcp": 9559, "tcps": 9503}


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)  # empty unless the link is encrypted

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"


def read_address(text: str) -> Address:
    """HOST, HOST:PORT or a URL. With LINKBOT_PASSWORD set, the default is TLS on port 9503."""
    text, password = text.strip(), os.environ.get("LINKBOT_PASSWORD", "")
    if not text:
        raise LinkbotError(
            "A real NAO needs an address; press its chest button to hear it, and give it with --address."
        )
    try:
        parts = urlsplit(text if "://" in text else f"{'tcps' if password else 'tcp'}://{text}")
        host, port = parts.hostname or "", parts.port or _PORTS[parts.scheme]
        if parts.scheme not in _PORTS or not host or ":" in host or " " in host or parts.path.strip("/"):
            raise ValueError(text)
        host.encode("idna")
    except (ValueError, KeyError) as error:
        raise LinkbotError(
            f"'{text}' is not the address of a NAO; give HOST, HOST:PORT, tcp://HOST:9559 or tcps://HOST:9503."
        ) from error
    user = os.environ.get("LINKBOT_USER") or "nao"
    return Address(parts.scheme, host, port, user, password if parts.scheme == "tcps" else "")
