"""No robot: a run with this backend starts no bridge."""

from typing import NoReturn

from linkbot.backends.backend import Link
from linkbot.values.errors import LinkbotError


def connect(link: Link) -> NoReturn:
    raise LinkbotError("The backend none has no robot to reach; name a robot's backend, or a simulator.")
