"""A person at yarpmotorgui, who watches and meddles past linkbot. It runs under the Python of YARP.

Each line of input is a JSON list: a function's name, and its arguments.
"""

import json
import os
import sys
import time

import yarp

MODES = {
    name: getattr(yarp, f"VOCAB_CM_{name}") for name in ("POSITION", "POSITION_DIRECT", "IDLE", "HW_FAULT")
}
boards, taps = {}, {}


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait(port):
    until(lambda: yarp.Network.checkNetwork(1.0) and (port == "/root" or yarp.Network.exists(port)))


def open_board(port):
    options, driver = yarp.Property(), yarp.PolyDriver()
    options.fromString(f'(device remote_controlboard) (remote "{port}") (local "/operator{port}")')
    wait(f"{port}/rpc:i")
    until(lambda: driver.open(options))
    count = driver.viewIEncoders().getAxes()
    boards[port] = driver, [driver.viewIAxisInfo().getAxisName(j) for j in range(count)]


def open(ports):
    for port in ports:
        open_board(port)


def close(prefix):
    for port in [port for port in boards if port.startswith(f"{prefix}/")]:
        boards.pop(port)[0].close()


def of(prefix):
    return [board for port, board in boards.items() if port.startswith(f"{prefix}/")]


def read(prefix, vector, call):
    found = {}
    for driver, names in of(prefix):
        values = vector(len(names))
        until(lambda: call(driver)(values))  # noqa: B023
        found.update(zip(names, values, strict=True))
    return found


def angles(prefix):
    return read(prefix, yarp.DVector, lambda driver: driver.viewIEncoders().getEncoders)


def modes(prefix):
    names = {code: name for name, code in MODES.items()}
    codes = read(prefix, yarp.IVector, lambda driver: driver.viewIControlMode().getControlModes)
    return {axis: names.get(code) for axis, code in codes.items()}


def place(prefix, wanted):
    for driver, names in of(prefix):
        driver.viewIPositionControl().positionMove(yarp.DVector([wanted.get(name, 0) for name in names]))
    until(lambda: all(abs(angle - wanted.get(axis, 0)) < 0.01 for axis, angle in angles(prefix).items()))


def switch(prefix, axis, mode):
    for driver, names in of(prefix):
        if axis in names:
            driver.viewIControlMode().setControlMode(names.index(axis), MODES[mode])


def tap(port):
    """Every command that linkbot has streamed to this board since the first call."""
    if port not in taps:
        taps[port] = yarp.BufferedPortBottle(), []
        taps[port][0].setStrict()
        taps[port][0].open(f"/operator{port}/tap")
    reader, sent = taps[port]
    if not reader.getInputCount():
        assert yarp.Network.connect(f"/linkbot{port}/command:o", reader.getName())
    while (message := reader.read(False)) is not None:
        indices, values = message.get(0).asList().get(2).asList(), message.get(1).asList()
        names = boards[port][1]
        sent.append(
            {names[indices.get(k).asInt32()]: values.get(k).asFloat64() for k in range(values.size())}
        )
    return sent


if __name__ == "__main__":
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # YARP logs to standard output
    yarp.Network.init()
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), file=answers, flush=True)
