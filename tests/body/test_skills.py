"""Plans as geometry. What they do in physics is tested in tests/backends/test_mujoco.py."""

from dataclasses import replace

import numpy as np
import pytest

from linkbot.body import bells
from linkbot.body.description import load_robot
from linkbot.body.guard import Guard
from linkbot.body.layout import load_layout
from linkbot.body.skills import Skills
from linkbot.values.errors import RefusalError
from linkbot.values.meaning import Predicate, parse_meaning
from linkbot.values.situation import Situation


class Bench:
    def __init__(self, name):
        self.robot = load_robot(name)
        self.layout = load_layout(self.robot.scene)
        self.skills, self.guard = Skills(self.robot, self.layout), Guard(self.robot, self.layout.table)

    def start(self, scene):
        return Situation(self.robot.rest_pose, self.layout.arrange(scene))

    def do(self, meaning, situation):
        for predicate in parse_meaning(meaning).predicates:
            situation = self.checked(self.skills.plan(predicate, situation), situation)
        return situation

    def checked(self, plan, before):
        motion, body = plan.motion, np.delete(np.arange(len(before.pose)), self.robot.gripper_columns)
        self.guard.check_motion(motion)
        assert motion.times[0] == 0
        assert motion.poses[0, body] == pytest.approx(before.pose[body])
        assert motion.poses[-1, body] == pytest.approx(self.robot.rest_pose[body])
        assert np.diff(motion.times).min() >= 0.04
        assert np.diff(motion.times).max() <= 0.1
        return plan.after


@pytest.fixture(scope="module")
def icub():
    return Bench("icub")


@pytest.fixture(scope="module")
def nao():
    return Bench("nao")


def places(situation):
    return {thing.name: thing.place for thing in situation.objects}


def held(situation):
    return sorted(thing.name for thing in situation.held.values())


def test_each_robot_has_the_skills_that_its_hands_allow(nao, icub):
    assert nao.skills.names == ("point", "touch")
    assert icub.skills.names == ("point", "touch", "push", "grasp", "put")
    start = nao.start("red,green")
    assert nao.do("point red, touch green, touch red, point green", start).objects == start.objects


@pytest.mark.parametrize("skill", ["put", "push"])
def test_any_object_of_a_full_row_goes_to_any_place(icub, skill):
    start = icub.start("guitar,red,violin,blue")
    for thing in start.objects:
        for place in icub.layout.places:
            after = icub.do(f"{skill} {thing.name} {place}", start)
            assert places(after) == places(start) | {thing.name: place}


def test_skills_work_while_hands_are_full(icub):
    one = icub.do("grasp guitar, point violin, put drum left, grasp guitar", icub.start("guitar,violin,drum"))
    assert (held(one), places(one)) == (["guitar"], {"drum": "left", "violin": "middle"})
    both = icub.do("grasp violin", one)
    assert held(both) == ["guitar", "violin"]
    assert len(held(icub.do("touch drum", both))) == 1
    assert held(icub.do("point guitar, put violin right", both)) == []


def test_a_grip_is_kept_from_the_first_row_to_the_last(icub):
    holding = icub.do("grasp guitar", icub.start("guitar,violin"))
    ((side, _),) = holding.held.items()
    gripper = icub.robot.grippers[side]
    motion = icub.skills.plan(Predicate("touch", ("violin",)), holding).motion
    assert motion.poses[:, icub.robot.columns(gripper.joints)] == pytest.approx(gripper.squeeze)


def test_an_open_hand_holds_nothing_whatever_was_expected(icub):
    dropped = replace(icub.do("grasp guitar", icub.start("guitar,violin")), pose=icub.robot.rest_pose)
    with pytest.raises(RefusalError, match="I see no guitar"):
        icub.do("put guitar left", dropped)


@pytest.mark.parametrize(
    ("scene", "meaning", "reason"),
    [
        ("violin", "point guitar", "I see no guitar."),
        ("violin", "grasp red", "I see no red block."),
        ("violin", "touch stopwatch", "I see no such thing."),
        ("red,none,red", "grasp red", "I see more than one red block."),
        ("violin", "stop violin", "I have no such skill."),
        ("violin", "put violin", "I need to know where to put it."),
        ("violin", "grasp", "I need to know which object."),
        ("violin,drum", "point violin drum", "I can only point at one thing at a time."),
        ("violin", "put violin stop", "I only know the places left, middle, right."),
        ("violin", ", ".join(["push violin"] * 8), "I could not reach it again from there."),
    ],
)
def test_what_cannot_be_done_is_refused_in_words_that_can_be_spoken(icub, scene, meaning, reason):
    with pytest.raises(RefusalError) as refusal:
        icub.do(meaning, icub.start(scene))
    assert str(refusal.value) == reason


def test_what_is_too_far_away_is_out_of_reach(icub):
    with pytest.raises(RefusalError, match="out of my reach"):
        icub.do("touch drum", Situation(icub.robot.rest_pose, (icub.layout.standing("drum", 0.9, 0),)))


@pytest.mark.parametrize("lean", [0, 0.3])
@pytest.mark.parametrize("sides", [("left",), ("left", "right")])
def test_arms_that_hang_below_the_table_go_round_its_edge(icub, sides, lean):
    pose = icub.robot.rest_pose
    pose[icub.robot.columns(["torso_pitch"])] = lean
    for side in sides:
        pose[icub.robot.columns(icub.robot.arms[side].joints)] = [0, 0.3, 0, 0.27, 0, 0, 0]
    assert icub.guard.kinematics.hand(pose, "left")[0][2] < icub.layout.table.height
    trapped = Situation(pose, ())
    icub.checked(icub.skills.plan_rest(trapped), trapped)


def test_nao_cannot_move_a_bell(nao):
    with pytest.raises(RefusalError, match="I cannot grasp anything here"):
        nao.do("grasp red", nao.start("red,green"))


def test_a_hand_does_not_go_where_a_neighbour_leaves_it_no_room(icub):
    ring = [(0.32 + 0.052 * np.cos(turn), 0.052 * np.sin(turn)) for turn in np.arange(6) * np.pi / 3]
    objects = map(icub.layout.standing, icub.layout.names, *np.transpose([(0.32, 0), *ring]))
    with pytest.raises(RefusalError, match="is in the way"):
        icub.do("grasp guitar", Situation(icub.robot.rest_pose, tuple(objects)))


def test_clutter_of_the_wrong_size_is_pointed_at_but_never_handled(icub):
    book = Situation(icub.robot.rest_pose, (replace(icub.layout.standing("red", 0.32, 0), place=""),))
    icub.do("point red", book)
    with pytest.raises(RefusalError, match="not where, or not what"):
        icub.do("grasp red", book)


def test_a_pose_that_is_not_a_number_is_refused(icub):
    with pytest.raises(RefusalError, match="where my joints are"):
        icub.skills.plan_rest(Situation(icub.robot.rest_pose * np.nan, ()))


def test_nao_comes_to_rest_slowly_from_anywhere_in_a_bell_motion(nao):
    objects = nao.layout.arrange("red,green")
    for verb in bells.VERBS:
        for side in bells.SIDES:
            for pose in nao.guard.whole_body(
                bells.bell_motion(verb, side, "slowly"), nao.robot.rest_pose
            ).poses:
                plan = nao.skills.plan_rest(Situation(pose, objects))
                nao.checked(plan, Situation(pose, objects))
                speeds = np.abs(np.diff(plan.motion.poses, axis=0)) / np.diff(plan.motion.times)[:, None]
                assert speeds.max() <= 0.31 * nao.robot.limits.speed


@pytest.mark.parametrize("name", ["nao", "icub"])
def test_the_way_to_rest_is_found_from_poses_that_no_skill_leads_to(request, name):
    bench, random = request.getfixturevalue(name), np.random.default_rng(0)
    start, tried = bench.start("none"), 0
    weights, least, most = bench.robot.coupled_limits()
    while tried < 40:
        pose = np.clip(start.pose + random.normal(0, 0.5, len(start.pose)), bench.guard.low, bench.guard.high)
        pose[bench.robot.gripper_columns] = start.pose[bench.robot.gripper_columns]
        pose[bench.robot.columns(bench.robot.reaching.torso)] /= 3
        sums = weights @ pose
        if not bench.guard.kinematics.intrusions(pose) and ((least <= sums) & (sums <= most)).all():
            situation, tried = replace(start, pose=pose), tried + 1
            bench.checked(bench.skills.plan_rest(situation), situation)
