"""iCub's control boards as one set of named axes, in degrees. It runs in the relay: see `relay`."""

import math
import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from linkbot.values.errors import LinkbotError

_FIRST_STATE = 2.0  # seconds


class Boards:
    def __init__(self, yarp: Any, prefix: str, parts: Sequence[str]) -> None:
        self._yarp = yarp
        self._modes = {
            yarp.VOCAB_CM_POSITION: "position",
            yarp.VOCAB_CM_POSITION_DIRECT: "direct",
            yarp.VOCAB_CM_HW_FAULT: "fault",
        }
        self._boards: list[_Board] = []
        self.limits: dict[str, tuple[float, float]] = {}
        self.angles: dict[str, float] = {}
        self.modes: dict[str, str] = {}
        try:
            for part in parts:
                self._boards.append(board := _Board(yarp, f"{prefix}/{part}"))
                self.limits |= board.describe()
            deadline = time.monotonic() + _FIRST_STATE
            while self.read(time.monotonic()) == -math.inf:
                if time.monotonic() > deadline:
                    raise LinkbotError(
                        f"{prefix} sends no state; let UDP from the robot through the firewall."
                    )
                time.sleep(0.01)
        except LinkbotError:
            self.close()
            raise

    def read(self, now: float) -> float:
        """Bring `angles` and `modes` up to date. Returns when the most silent board last had news."""
        for board in self._boards:
            if board.read(now):
                self.angles.update(zip(board.names, board.angles, strict=True))
                modes = (self._modes.get(mode, "other") for mode in board.modes)
                self.modes.update(zip(board.names, modes, strict=True))
        return min(board.heard_at for board in self._boards)

    def send(self, angles: Mapping[str, float]) -> None:
        """One-way: only the encoders tell whether it was obeyed."""
        for board in self._boards:
            if indices := board.indices(angles):
                values = self._yarp.DVector([angles[board.names[index]] for index in indices])
                board.direct.setPositions(len(indices), self._yarp.IVector(indices), values)

    def switch(self, axes: Collection[str], mode: str) -> None:
        """Only `modes` tells whether it was obeyed."""
        code, vector = next(code for code, name in self._modes.items() if name == mode), self._yarp.IVector
        for board in self._boards:
            if indices := board.indices(axes):
                board.control.setControlModes(len(indices), vector(indices), vector([code] * len(indices)))

    def close(self) -> None:
        while self._boards:
            self._boards.pop().driver.close()


class _Board:
    def __init__(self, yarp: Any, port: str) -> None:
        self._yarp, self._port = yarp, port
        options = yarp.Property()
        options.put("device", "remote_controlboard")
        options.put("remote", port)
        options.put("local", f"/linkbot{port}")
        options.put("writeStrict", "on")  # a dropped command would make the next step larger
        self.driver = yarp.PolyDriver()
        if not yarp.Network.exists(f"{port}/rpc:i"):
            raise LinkbotError(
                f"Nothing answers at {port}; start yarprobotinterface, or give its prefix in --address."
            )
        if not (self.driver.open(options) and self.driver.isValid()):
            raise LinkbotError(f"{port} cannot be opened; use the same version of YARP as the robot does.")
        self.direct, self.control = self.driver.viewIPositionDirect(), self.driver.viewIControlMode()
        self._encoders = self.driver.viewIEncodersTimed()
        self.heard_at = -math.inf
        self._stamp: float | None = None

    def describe(self) -> dict[str, tuple[float, float]]:
        yarp, count = self._yarp, self.driver.viewIEncoders().getAxes()
        # Older robots write index-distal.
        self.names = [self.driver.viewIAxisInfo().getAxisName(j).replace("-", "_") for j in range(count)]
        # No call checks the length of a vector.
        self.angles, self._stamps, self.modes = yarp.DVector(count), yarp.DVector(count), yarp.IVector(count)
        view, low, high = self.driver.viewIControlLimits(), yarp.DVector(1), yarp.DVector(1)
        ask = getattr(view, "getPosLimits", None) or view.getLimits  # renamed in YARP 4
        limits = {name: (low[0], high[0]) for j, name in enumerate(self.names) if ask(j, low, high)}
        if not 0 < count == len(limits) or "unknown" in limits:
            raise LinkbotError(f"{self._port} does not tell its axes and limits; check the robot's log.")
        return limits

    def read(self, now: float) -> bool:
        """A call that fails leaves old values or zeros, and one that succeeds may repeat the last packet."""
        read = self._encoders.getEncodersTimed(self.angles, self._stamps) and self.control.getControlModes(
            self.modes
        )
        if not read or self._stamps[0] == self._stamp or not math.isfinite(sum(self.angles)):
            return False
        self._stamp, self.heard_at = self._stamps[0], now
        return True

    def indices(self, axes: Collection[str]) -> list[int]:
        return [index for index, name in enumerate(self.names) if name in axes]
