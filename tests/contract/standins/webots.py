"""What the stand-in for Webots' controller module talks to: a simulation that waits for its controller."""

import colorsys
import re
import threading
from multiprocessing.connection import Listener

import msgspec
import numpy as np

from contract.standins.body import HIGH, LOW, NAO, TOP_SPEED, Body
from contract.standins.remote import serve

_NUMBERS = r"(\S+) (\S+) (\S+)"
_BELL = re.compile(rf'translation {_NUMBERS}\s+name "bell.*?diffuseColor {_NUMBERS}', re.DOTALL)
_BOARD = re.compile(rf'translation {_NUMBERS}\s+name "table".*?size {_NUMBERS}', re.DOTALL)


class StandInWebots:
    """Its NAO starts as Webots' does, with every joint at zero. It builds the table from the nodes given."""

    def __init__(self, layout, scene):
        self._layout, self._bells, self._time = layout, [], 0.0
        self.body = Body(layout, layout.arrange(scene), np.clip(0.0, LOW, HIGH))
        self._listener = Listener(("127.0.0.1", 0), backlog=5)
        self.ended, self._pressed = False, None
        threading.Thread(target=self._accept, daemon=True).start()

    def address(self):
        return "{}:{}".format(*self._listener.address)

    def get(self, name):
        return getattr(self.body, name)

    def set(self, deaf=False, ended=False):
        self.body.deaf, self.ended = deaf, ended

    def reset(self):
        self.set()

    def press(self, bell):
        self._pressed = bell

    def joint_limits(self):
        return dict(zip(NAO.joint_names, zip(LOW.tolist(), HIGH.tolist(), strict=True), strict=True))

    def import_nodes(self, text):
        x, _, z, depth, width, thickness = map(float, _BOARD.search(text).groups())
        board = type(self._layout.table)(z + thickness / 2, x - depth / 2, x + depth / 2, width / 2)
        layout = msgspec.structs.replace(self._layout, table=board)
        self._bells = []
        for x, y, _, *colour in np.array(_BELL.findall(text), float).tolist():
            self._bells.append(layout.standing(layout.colour_of(360 * colorsys.rgb_to_hsv(*colour)[0]), x, y))
        self.body.lay(layout, self._bells)

    def step(self, seconds, targets):
        if self.ended:
            return None
        if targets:
            columns = NAO.columns(list(targets))
            self.body.send(columns, list(targets.values()), TOP_SPEED[columns])
        if self._pressed is not None:
            self.body.physics.data.qpos[len(LOW) + self._pressed], self._pressed = -0.01, None
        self._time += seconds
        self.body.advance(self._time)
        buttons = self.body.physics.data.qpos[len(LOW) :].tolist()
        return self._time, dict(zip(NAO.joint_names, self.body.pose.tolist(), strict=True)), buttons

    def bgra(self):
        rgb = self.body.picture()
        return np.dstack([rgb[..., ::-1], np.full(rgb.shape[:2], 255, np.uint8)]).tobytes()

    def _accept(self):
        while True:
            threading.Thread(target=serve, args=(self._listener.accept(), self), daemon=True).start()
