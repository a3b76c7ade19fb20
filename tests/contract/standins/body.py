"""The physics and the camera behind each stand-in."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import mujoco
import numpy as np

from linkbot.backends.sim.camera import Drawing
from linkbot.backends.sim.physics import MujocoBackend
from linkbot.backends.sim.stage import stage_spec
from linkbot.body.description import load_robot

NAO = load_robot("nao")
LOW, HIGH = np.array([joint.range for joint in NAO.joints]).T
TOP_SPEED = np.array([joint.speed for joint in NAO.joints])
_HAND_SPEED = 3.0  # radians a second


def every(seconds, job):
    def repeat():
        due = time.monotonic()
        while True:
            job()
            due = max(due + seconds, time.monotonic() - 1)
            time.sleep(max(0.001, due - time.monotonic()))

    threading.Thread(target=repeat, daemon=True).start()


class Body:
    """Each joint runs to its goal at its speed. A limp one stays where it is, or where a hand takes it."""

    def __init__(self, layout, objects, pose):
        self._painter, self._lock = ThreadPoolExecutor(1), threading.Lock()  # OpenGL keeps to one thread
        self.goal, self.speed = pose.copy(), TOP_SPEED.copy()
        self.stiffness = np.ones(len(pose))
        self.deaf = False
        self.commands, self.rung = [], []
        self._now = 0.0
        self.lay(layout, objects, pose)

    def lay(self, layout, objects, pose=None):
        physics = MujocoBackend(NAO, layout, objects)
        drawing = self._painter.submit(Drawing, stage_spec(NAO, layout, objects), NAO.camera.size).result()
        with self._lock:
            physics.data.qpos[: len(LOW)] = physics.data.ctrl[:] = self.pose if pose is None else pose
            mujoco.mj_forward(physics.model, physics.data)
            self.physics, self._drawing, self._pixels = physics, drawing, None
            self._state = physics.data.qpos.copy()

    @property
    def pose(self):
        return self._state[: len(LOW)]

    def send(self, columns, angles, speed):
        """A command, which a limp joint takes without complaint."""
        sent = self.goal.copy()
        sent[columns] = angles
        self.commands.append(sent)
        if not self.deaf:
            self.goal = np.where(self.stiffness > 0, np.clip(sent, LOW, HIGH), self.goal)
            self.speed[columns] = speed

    def stiffen(self, columns, stiffness):
        self.goal[columns], self.stiffness[columns] = self.pose[columns], stiffness

    def guide(self, pose):
        limp = self.stiffness == 0
        self.goal[limp], self.speed[limp] = np.clip(pose, LOW, HIGH)[limp], _HAND_SPEED

    def advance(self, now):
        with self._lock:
            step, self._now = self.speed * min(now - self._now, 0.2), now
            held = self.physics.data.ctrl
            held += np.clip(self.goal - held, -step, step)
            reading = self.physics.read(now)
            self._state = reading.world.angles
            self.rung += reading.touched

    def picture(self):
        return self._painter.submit(self._paint).result()

    def _paint(self):
        with self._lock:
            drawing, state, pixels = self._drawing, self._state, self._pixels
        if pixels is None or np.abs(state - drawing.data.qpos).max() > 1e-4:
            drawing.pose(state)
            self._pixels = pixels = drawing.draw()
        return pixels
