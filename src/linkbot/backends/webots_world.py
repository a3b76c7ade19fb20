"""The Webots world, written from the descriptions of the robot and its table.

`python -m linkbot.backends.webots_world` prints the one that ships as config/webots/bells.wbt.
"""

import textwrap
from collections.abc import Sequence
from typing import Any

from linkbot.backends.sim.stage import stage_spec
from linkbot.body.description import Robot, load_robot
from linkbot.body.layout import Layout, load_layout
from linkbot.values.paths import CONFIG
from linkbot.values.scene import SceneObject

WORLD = CONFIG / "webots" / "bells.wbt"
ROBOT, TABLE, BUTTON = "NAO", "LINKBOT_TABLE", "LINKBOT_BUTTON_"

# Its licence allows use in Webots alone, so the world only refers to it.
_NAO_PROTO = "https://raw.githubusercontent.com/cyberbotics/webots/R2025a/projects/robots/softbank/nao/protos/Nao.proto"


def world(robot: Robot, layout: Layout) -> str:
    plane = "Plane { size 4 4 }"
    width, height = robot.camera.size
    nodes = [
        f'EXTERNPROTO "{_NAO_PROTO}"',
        _node(
            "WorldInfo",
            'title "linkbot"',
            "basicTimeStep 10",
            'contactProperties [ ContactProperties { material1 "NAO foot material" coulombFriction [ 7 ] } ]',
        ),
        "Viewpoint { orientation -0.2 0 0.98 3.14 position 1.1 0 0.75 }",
        "Background { skyColor [ 0.62 0.7 0.8 ] }",
        "DirectionalLight { direction -0.4 -0.27 -1 intensity 0.6 ambientIntensity 1 }",
        _node(
            "Solid", 'name "floor"', _children(_shape(plane, (0.3, 0.33, 0.37))), f"boundingObject {plane}"
        ),
        _node(
            "Nao",
            _at(0, 0, 0.001 - robot.floor),
            f'name "{ROBOT}"',
            'version "V5 (grey)"',  # a coloured forearm would look like a bell
            'controller "<extern>"',
            "supervisor TRUE",
            f"cameraWidth {width}",
            f"cameraHeight {height}",
        ),
        table(robot, layout, layout.arrange()),
    ]
    return "\n".join(["#VRML_SIM R2025a utf8", *nodes, ""])


def table(robot: Robot, layout: Layout, objects: Sequence[SceneObject]) -> str:
    """One node, in the frame of NAO's torso, with the sizes and colours of the built-in simulator's."""
    model = stage_spec(robot, layout, objects, painted=False).compile()
    top = model.geom("table")
    box = f"Box {{ size {_numbers(*2 * top.size)} }}"
    board = _node(
        "Solid", _at(*top.pos), 'name "table"', _children(_shape(box, top.rgba)), f"boundingObject {box}"
    )
    bells = (_bell(model, number, bell) for number, bell in enumerate(objects))
    return _node(f"DEF {TABLE} Pose", _at(0, 0, -robot.floor), _children(board, *bells))


def _bell(model: Any, number: int, bell: SceneObject) -> str:
    """A coloured dome, fixed to the table, under a sprung button."""
    dome, cap = model.geom(f"{bell.name}#dome"), model.geom(f"{bell.name}#button")
    plunger = model.body(cap.bodyid[0])
    spring = model.joint(plunger.jntadr[0])
    sphere = f"Sphere {{ radius {_numbers(dome.size[0])} subdivision 3 }}"
    disc = f"Cylinder {{ radius {_numbers(cap.size[0])} height {_numbers(2 * cap.size[1])} }}"
    button = _node(
        "SliderJoint",
        _node(
            f"jointParameters DEF {BUTTON}{number} JointParameters",
            f"axis 0 0 1 minStop {_numbers(spring.range[0])} maxStop 0.001",
            f"springConstant {_numbers(*spring.stiffness)} dampingConstant 0.5",
        ),
        _node(
            "endPoint Solid",
            _at(*plunger.pos + cap.pos),
            _children(_shape(disc, cap.rgba)),
            f"boundingObject {disc}",
            "physics Physics { density -1 mass 0.002 }",
        ),
    )
    squashed = _node(
        "Transform",
        _at(*dome.pos),
        f"scale {_numbers(*dome.size / dome.size[0])}",
        _children(_shape(sphere, dome.rgba)),
    )
    return _node("Solid", _at(*bell.position), f'name "bell {number}"', _children(squashed, button))


def _shape(geometry: str, colour: Sequence[float]) -> str:
    paint = f"Material {{ diffuseColor {_numbers(*colour[:3])} ambientIntensity 0.5 }}"
    return _node("Shape", f"appearance Appearance {{ material {paint} }}", f"geometry {geometry}")


def _node(head: str, *fields: str, brackets: str = "{}") -> str:
    return "\n".join([f"{head} {brackets[0]}", textwrap.indent("\n".join(fields), "  "), brackets[1]])


def _children(*nodes: str) -> str:
    return _node("children", *nodes, brackets="[]")


def _at(*position: float) -> str:
    return f"translation {_numbers(*position)}"


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.5g}" for value in values)


if __name__ == "__main__":
    print(world(load_robot("nao"), load_layout("bells")), end="")
