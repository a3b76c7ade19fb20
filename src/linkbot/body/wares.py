"""The simulator's household objects. A name such as `mug7` seeds one's shape, size, colours and pattern."""

import re
import zlib
from dataclasses import dataclass

import numpy as np

# The range of each kind's radius and height in metres: doll's-house sizes, to suit the iCub's hand.
KINDS = {
    "mug": ((0.022, 0.028), (0.044, 0.058)),
    "can": ((0.020, 0.026), (0.054, 0.068)),
    "bottle": ((0.016, 0.022), (0.075, 0.100)),
    "bowl": ((0.033, 0.043), (0.022, 0.034)),
    "box": ((0.027, 0.036), (0.036, 0.062)),
    "apple": ((0.022, 0.029), (0.040, 0.050)),
}
_NAME = re.compile(rf"({'|'.join(KINDS)})[0-9]{{0,6}}")


@dataclass(frozen=True)
class Ware:
    kind: str
    seed: int
    radius: float  # without a mug's handle
    height: float


def ware_named(name: str) -> Ware | None:
    if not (match := _NAME.fullmatch(name)):
        return None
    seed = zlib.crc32(name.encode())
    radius, height = np.random.default_rng(seed).uniform(*np.transpose(KINDS[match[1]]))
    return Ware(match[1], seed, float(radius), float(height))
