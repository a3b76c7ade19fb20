"""iCub's description against IIT's own model, and the limits that the guard keeps for it."""

from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from linkbot.body.description import load_robot
from linkbot.body.guard import Guard
from linkbot.body.layout import load_layout
from linkbot.values.episode import Motion
from linkbot.values.errors import RefusalError

ROBOT = load_robot("icub")
BODY = [joint for column, joint in enumerate(ROBOT.joints) if column not in ROBOT.gripper_columns]


@pytest.fixture(scope="module")
def guard():
    return Guard(ROBOT, load_layout("table").table)


@pytest.fixture(scope="module")
def urdf():
    file = pytest.importorskip("icub_models").get_model_file("iCubGazeboV2_5")
    return {joint.get("name"): joint for joint in ElementTree.parse(file).getroot().findall("joint")}


def numbers(element, key):
    return np.array(element.get(key).split(), float)


def urdf_axis(urdf, name, angles):
    """A point on a joint's axis and its direction, turned to face forward: IIT's model faces backwards."""
    by_child = {joint.find("child").get("link"): joint for joint in urdf.values()}
    chain = [urdf[name]]
    while (parent := by_child.get(chain[0].find("parent").get("link"))) is not None:
        chain.insert(0, parent)
    point, turn = np.zeros(3), Rotation.from_euler("z", np.pi)
    for joint in chain:
        point = point + turn.apply(numbers(joint.find("origin"), "xyz"))
        turn = turn * Rotation.from_euler("xyz", numbers(joint.find("origin"), "rpy"))
        if joint.get("type") == "revolute":
            turn = turn * Rotation.from_rotvec(numbers(joint.find("axis"), "xyz") * angles[joint.get("name")])
    return point, turn.apply(numbers(urdf[name].find("axis"), "xyz"))


def test_every_axis_lies_on_that_of_the_urdf_in_any_pose(urdf, guard):
    for pose in np.random.default_rng(0).uniform(guard.low, guard.high, (10, len(guard.low))):
        guard.kinematics.place(pose)
        for joint in BODY:
            point, axis = urdf_axis(urdf, joint.name, dict(zip(ROBOT.joint_names, pose, strict=True)))
            ours = guard.kinematics.data.joint(joint.name)
            assert ours.xaxis == pytest.approx(axis, abs=1e-4), joint.name
            assert np.linalg.norm(np.cross(ours.xanchor - point, axis)) < 0.0005, joint.name


def test_no_range_is_wider_than_the_urdfs(urdf):
    assert len(BODY) == 20
    for joint in BODY:
        limit = urdf[joint.name].find("limit")
        assert float(limit.get("lower")) <= joint.range[0] < joint.range[1] <= float(limit.get("upper"))


def posed(**degrees):
    pose = ROBOT.rest_pose
    pose[ROBOT.columns(list(degrees))] = np.radians(list(degrees.values()))
    return pose


def towards(pose, start=ROBOT.rest_pose):
    return Motion(ROBOT.joint_names, np.array([0, 10.0]), np.array([start, pose]))


@pytest.mark.parametrize(
    ("degrees", "part"),
    [
        ({"l_shoulder_pitch": -90, "l_shoulder_roll": 60, "l_shoulder_yaw": 70}, "left shoulder's tendons"),
        ({"r_shoulder_pitch": -90, "r_shoulder_roll": 60, "r_shoulder_yaw": 70}, "right shoulder's tendons"),
        ({"r_shoulder_roll": 20}, "right upper arm"),
        ({"l_shoulder_roll": 105}, "left upper arm"),
        ({"l_elbow": 105, "l_wrist_prosup": -50}, "left forearm"),
    ],
)
def test_angles_that_are_each_in_range_are_refused_together(guard, degrees, part):
    pose = posed(**degrees)
    assert ((guard.low <= pose) & (pose <= guard.high)).all()
    with pytest.raises(RefusalError, match=part):
        guard.check_motion(towards(pose))
    command = ROBOT.rest_pose
    with pytest.raises(RefusalError, match=part):
        for _ in range(500):
            command = guard.step(command, pose, 0.02)


def test_an_arm_that_starts_beyond_a_coupled_limit_may_come_back_but_go_no_further(guard):
    start = posed(l_shoulder_roll=105)
    guard.check_motion(towards(ROBOT.rest_pose, start))
    with pytest.raises(RefusalError):
        guard.check_motion(towards(posed(l_shoulder_roll=110), start))


def test_a_finger_may_be_kept_from_closing_but_not_from_opening(guard):
    assert not guard.lagging(posed(l_index=40), posed(l_index=0)).any()
    assert guard.lagging(posed(l_index=-40), posed(l_index=0)).sum() == 1
    assert guard.lagging(posed(l_index=40), posed(l_index=np.nan)).sum() == 1
    assert guard.lagging(posed(l_elbow=90), posed(l_elbow=60)).sum() == 1


def test_only_fingers_that_an_object_keeps_apart_hold_one():
    gripper = ROBOT.grippers["left"]
    for angles, holds in [
        (0, True),
        (gripper.squeeze, False),
        (gripper.point, False),
        (gripper.touch, False),
    ]:
        pose = ROBOT.rest_pose
        pose[ROBOT.columns(gripper.joints)] = angles
        assert (ROBOT.holds(pose, "left"), ROBOT.holds(pose, "right")) == (holds, False)
