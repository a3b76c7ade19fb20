"""A NAO served by the real libqi. It starts as a robot does after a rest: crouching, and limp."""

import contextlib
import ssl
import time

import numpy as np
import qi

from contract.standins.body import Body, every
from contract.standins.services import HANGING, SERVICES
from contract.standins.wire import Wire
from linkbot.speech.audio import RATE

BUFFER = 2730  # samples; 170 ms


class StandInNao:
    """Tests reach these methods through `Remote`."""

    def __init__(self, layout, scene):
        qi.logging.setLevel(qi.logging.SILENT)
        self.body = Body(layout, layout.arrange(scene), HANGING)
        self.log, self.said, self.fractions, self.cameras, self.subscribers = [], [], [], [], []
        self.listener, self._sound = None, np.zeros(0, np.int16)
        self._noise = np.random.default_rng(0)
        self.session = qi.Session()
        self.session.listenStandalone("tcp://127.0.0.1:0")
        self.services = {kind.__name__: kind(self) for kind in SERVICES}
        for name, service in self.services.items():
            self.session.registerService(name, service)
        self._port = int(self.session.endpoints()[0].rpartition(":")[2])
        self.wire = Wire(self._port)
        self.reset()
        self.crouch()
        every(0.01, lambda: self.body.advance(time.monotonic()))
        every(BUFFER / RATE, self._record)

    def reset(self):
        self.sensors = {"Battery/Charge": 0.9, "Battery/Current": -1.0}
        self.sensors |= {"InertialSensor/AngleX": 0.0, "InertialSensor/AngleY": 0.02}
        self.life, self.waking_time, self.speaking_time = "disabled", 0.0, 0.15
        self.body.deaf = self.echo = self.mute = False
        self.wire.open.set()

    def address(self):
        return f"127.0.0.1:{self.wire.port}"

    def secure_address(self, certificate, key):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self._secure = Wire(self._port, context)
        return f"127.0.0.1:{self._secure.port}"

    def logins(self):
        return self._secure.greetings

    def get(self, name):
        return getattr(self if hasattr(self, name) else self.body, name)

    def set(self, **values):
        for name, value in values.items():
            setattr(self if hasattr(self, name) else self.body, name, value)

    def set_sensor(self, name, value):
        self.sensors[name] = value

    def sense(self, key):
        name = key.removesuffix("/Sensor/Value")
        return self.sensors.get(name, 35.0 if name.endswith("/Temperature") else None)

    def crouch(self):
        self.posture, self.awake = "Crouching", False
        self.body.stiffen(slice(None), 0)

    def lay(self, layout, objects):
        self.body.lay(layout, objects)

    def guide(self, pose):
        """A hand takes the limp joints there."""
        self.body.guide(pose)

    def link(self, up):
        (self.wire.open.set if up else self.wire.open.clear)()

    def drop(self):
        self.wire.drop()

    def touch(self, pad, pressed):
        for event, subscriber in self.subscribers:
            if event == f"{('Front', 'Middle', 'Rear')[pad]}TactilTouched":
                subscriber.signal(float(pressed))

    def hear(self, samples, delay=0.0):
        self._sound = np.concatenate([np.zeros(round(delay * RATE), np.int16), samples])

    def deliver(self, samples):
        if listener := self.listener:
            with contextlib.suppress(RuntimeError):
                listener.processRemote(1, len(samples), [0, 0], samples.tobytes(), _async=True)

    def _record(self):
        block, self._sound = self._sound[:BUFFER], self._sound[BUFFER:]
        samples = np.pad(block // 2, (0, BUFFER - len(block))) + self._noise.normal(0, 20, BUFFER)
        if not self.mute:
            self.deliver(samples.astype(np.int16))
