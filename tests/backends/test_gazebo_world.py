"""The SDF, without Gazebo. tests/contract runs it in the real one."""

from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from linkbot.backends.gazebo_world import world_sdf
from linkbot.body.description import load_robot
from linkbot.body.kinematics import Kinematics
from linkbot.body.layout import load_layout


def numbers(element, path):
    return np.array(element.findtext(path).split(), float)


def placed(element):
    pose = numbers(element, "pose")
    return pose[:3], Rotation.from_quat(pose[3:])


@pytest.fixture(params=["nao", "icub"])
def world(request):
    robot = load_robot(request.param)
    layout = load_layout(robot.scene)
    return robot, layout, fromstring(world_sdf(robot, layout, layout.arrange())).find("world")


def test_joints_are_those_of_the_description_counted_from_rest(world):
    robot, _, sdf = world
    for joint in robot.joints:
        axis = sdf.find(f"model[@name='{robot.name}']/joint[@name='{joint.name}']/axis")
        limits = np.concatenate([numbers(axis, "limit/lower"), numbers(axis, "limit/upper")])
        assert limits + joint.rest == pytest.approx(joint.range)
        assert numbers(axis, "xyz") == pytest.approx(joint.axis, abs=1e-5)


def test_the_camera_looks_where_vision_believes_it_does(world):
    robot, layout, sdf = world
    link = sdf.find(".//sensor[@type='camera']/..")
    (origin, turn), (offset, tilt) = placed(link), placed(link.find("sensor[@type='camera']"))
    position, axes = Kinematics(robot, layout.table).camera(robot.rest_pose)
    assert origin + turn.apply(offset) == pytest.approx(position)
    assert (turn * tilt).apply([[0, -1, 0], [0, 0, -1], [1, 0, 0]]) == pytest.approx(axes.T, abs=1e-6)


def test_objects_stand_where_the_layout_puts_them(world):
    _, layout, sdf = world
    for thing in layout.arrange():
        model = sdf.find(f"model[@name='{thing.name}']")
        assert placed(model)[0] == pytest.approx(thing.position)
        assert (model.find("joint[@type='fixed']") is None) == bool(layout.thing.mass)
