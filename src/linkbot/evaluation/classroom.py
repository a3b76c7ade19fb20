"""A simulated room that is not as the robot believes, for tests and benchmarks of calibration."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import mujoco
import numpy as np
from msgspec.structs import replace

from linkbot.backends.backend import Link
from linkbot.backends.bridge import Bridge
from linkbot.backends.sim.camera import Drawing, SimCamera
from linkbot.backends.sim.simulator import Simulator
from linkbot.backends.sim.stage import stage_spec
from linkbot.body.description import Robot, load_robot
from linkbot.body.guard import Guard
from linkbot.body.layout import Layout, load_layout
from linkbot.calibration import sheet
from linkbot.calibration.remote import Remote
from linkbot.calibration.user import User
from linkbot.evaluation.lockstep import Lockstep
from linkbot.evaluation.simulation import Simulation
from linkbot.stack.setup import Setup
from linkbot.values.scene import SceneObject


@dataclass(frozen=True)
class Truth:
    robot: Robot
    layout: Layout


def askew(name: str, random: np.random.Generator) -> Robot:
    """The robot with a camera that is about 2 degrees, 4% and 3 mm off its description."""
    robot = load_robot(name)
    camera, (pitch, yaw, roll) = robot.camera, random.normal(0, math.radians(2), 3).tolist()
    return replace(
        robot,
        camera=replace(
            camera,
            pitch=camera.pitch + pitch,
            yaw=yaw,
            roll=roll,
            horizontal_view=camera.horizontal_view * random.normal(1, 0.04),
            offset=tuple(random.normal(camera.offset, 0.003).tolist()),
        ),
    )


def moved_bells(higher: float, left: float, right: float, distance: float = 0.04) -> Layout:
    """Each bell moves in its own direction, in degrees: 0 is away from the robot, and 90 to its left."""
    usual = load_layout("bells")
    places = {
        side: (x + distance * math.cos(turn), y + distance * math.sin(turn))
        for (side, (x, y)), turn in zip(usual.places.items(), map(math.radians, (left, right)), strict=True)
    }
    return replace(usual, table=replace(usual.table, height=usual.table.height + higher), places=places)


def moved_table(higher: float, further: float) -> Layout:
    usual = load_layout("table")
    table = replace(usual.table, height=usual.table.height + higher, near=usual.table.near + further)
    return replace(usual, table=table)


class Classroom:
    """The true room behind a bridge that takes it for a real robot at the usual table."""

    def __init__(self, truth: Truth, scene: str = "") -> None:
        self.truth, self.lockstep, self.robot = truth, Lockstep(), load_robot(truth.robot.name)
        send, things = self.lockstep.send, truth.layout.arrange(scene)
        self.simulator = Simulator(Link(truth.robot, truth.layout, things))
        self.simulator.can_relax = not truth.layout.row
        self.bridge = Bridge(
            send, self.simulator, Guard(self.robot, load_layout(self.robot.scene).table), 0, True
        )
        self.camera = SimCamera(send, truth.robot, truth.layout, things)
        self.lockstep.add(self.bridge)
        self.lockstep.add(self.camera)

    def remote(self, user: User) -> Remote:
        lockstep = self.lockstep
        remote = Remote(lockstep.send, lambda: lockstep.now, lockstep.run, self.robot, user)
        lockstep.add(remote)
        lockstep.run(1, lambda: remote.connected)
        return remote

    def lay(self, scene: str, with_sheet: bool = False) -> None:
        """Put other things on the table of a robot that is at rest."""
        robot, layout = self.truth.robot, self.truth.layout
        spec = stage_spec(robot, layout, layout.arrange(scene))
        if with_sheet:
            _add_sheet(spec, robot, layout)
        self.simulator.arrange(scene)
        _redraw(self.camera, spec, robot)

    def close(self) -> None:
        self.lockstep.close()


class Elsewhere(Simulation):
    """The whole stack with a profile's calibration, while physics, camera and `setup` follow the truth."""

    def __init__(self, truth: Truth, **options: Any) -> None:
        super().__init__(robot=truth.robot.name, frozen=True, **options)
        robot = replace(self.setup.robot, camera=truth.robot.camera)  # at the calibrated rest pose
        things = truth.layout.arrange(self.setup.options.scene)

        class TrueSetup(Setup):
            @cached_property
            def layout(self) -> Layout:
                return truth.layout

            @cached_property
            def objects(self) -> tuple[SceneObject, ...]:
                return things

        self.setup = TrueSetup(self.setup.options)
        self.bridge.backend = Simulator(Link(robot, truth.layout, things))
        _redraw(self.camera, stage_spec(robot, truth.layout, things), robot)
        self.lockstep.run(0.5)


def _redraw(camera: SimCamera, spec: Any, robot: Robot) -> None:
    camera.drawing.close()
    camera.drawing = Drawing(spec, robot.camera.size)


def _add_sheet(spec: Any, robot: Robot, layout: Layout) -> None:
    """The very page that is printed, with its edge line on the table's edge."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    figure = sheet.pages(robot, layout)[0]
    figure.set_dpi(127)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[..., :3]
    texture = spec.add_texture(
        name="sheet",
        type=mujoco.mjtTexture.mjTEXTURE_2D,
        width=pixels.shape[1],
        height=len(pixels),
        nchannel=3,
    )
    texture.data = pixels.tobytes()
    spec.add_material(name="sheet", specular=0).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "sheet"
    _, right, bottom, top = np.array(sheet.PAGE) / 1000
    spec.worldbody.add_geom(
        type=mujoco.mjtGeom.mjGEOM_PLANE,
        size=[right, (top - bottom) / 2, 1],
        pos=[layout.table.near + (top + bottom) / 2, 0, layout.table.height + 0.0003],
        xyaxes=[0, -1, 0, 1, 0, 0],
        material="sheet",
        contype=0,
        conaffinity=0,
    )
