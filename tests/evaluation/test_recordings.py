"""Episodes and tables from bags."""

import csv

import cv2
import numpy as np
import pytest
from bagging import NAO, START, header, joints, linkbot, message, session, text, write_bag

from linkbot.evaluation.guiding import guide_through, wave
from linkbot.evaluation.recordings.episodes import read_episodes
from linkbot.nodes.taping import taping
from linkbot.storage.demonstrations import read_demonstrations
from linkbot.values.paths import MODELS
from linkbot.values.scene import hue_features

SENTENCES = ["hit left fast", "point right slowly", "hit right fast"]


def sentences(episodes):
    return [" ".join(episode.words) for episode in episodes]


def rows(file):
    return list(csv.DictReader(file.read_text().splitlines()))


@pytest.mark.parametrize("pause", [2.0, 0.6])
def test_episodes_are_found_in_a_continuous_recording(tmp_path, pause):
    entries = [*session(SENTENCES, "/asr", pause), (0.01, "/asr", text("hello"))]
    episodes = read_episodes([write_bag(tmp_path / "bag", entries)], {"heard": "/asr"})
    assert sentences(episodes) == SENTENCES
    assert episodes[0].motion.joints == (*NAO.arms["left"].joints, *NAO.arms["right"].joints)
    assert [np.ptp(one.motion.poses[:, 0]) > 0.3 for one in episodes] == [True, False, False]


def test_nameless_and_unfinished_motions_are_left_out_aloud(tmp_path):
    entries = [entry for entry in session(SENTENCES) if entry[2] != text(SENTENCES[1])][:-150]
    warnings = []
    assert (
        sentences(read_episodes([write_bag(tmp_path / "bag", entries)], warn=warnings.append))
        == SENTENCES[:1]
    )
    assert "middle of a motion" in warnings[0]
    assert "1 of the 2 motions" in warnings[1]


@pytest.mark.parametrize("stamp", [lambda at: 0, lambda at: 5, lambda at: at + 1])
def test_any_robot_whose_joints_come_in_several_messages_on_any_clock(tmp_path, stamp):
    entries = [(0.5, "/heard", text("Nod!"))]
    for at in np.arange(0, 6, 0.02):
        angle = np.interp(at, [1, 2, 3], [0, 1, 0])
        entries += [(at, "/joint_states", joints(stamp(at), [name], [angle])) for name in ("neck", "jaw")]
    (episode,) = read_episodes([write_bag(tmp_path / "bag", entries)])
    assert (episode.words, episode.motion.joints) == (("nod",), ("neck", "jaw"))
    assert episode.motion.poses.max(axis=0) == pytest.approx([1, 1], abs=0.03)
    assert episode.motion.duration == pytest.approx(2.9, abs=0.2)


def test_a_bag_gives_the_features_and_motions_that_the_live_stack_had(simulate, tmp_path):
    robot, scenes, pictures = simulate(scene="blue,yellow"), [], []
    robot.lockstep.tap("scene", scenes.append)
    robot.lockstep.tap("image", pictures.append)
    with taping(robot, tmp_path / "bag", images=True):
        live = hue_features(scenes[-1].hues())
        robot.say("please hit the blue bell quickly")
        robot.say("dance")
    for topics in ({}, {"image": ""}):
        (episode,) = read_episodes([tmp_path / "bag"], topics)
        assert episode.words == ("hit", "blue", "fast")
        assert episode.scene == pytest.approx(live, abs=1e-6)
    assert linkbot("export", tmp_path / "bag", "--out", tmp_path / "demos").exit_code == 0
    assert read_demonstrations(tmp_path / "demos")[0].scene == pytest.approx(live, abs=1e-5)
    assert "1 of 1 right" in linkbot("eval", MODELS / "bells.safetensors", tmp_path / "demos").stdout

    jpeg = cv2.imencode(".jpg", pictures[0].rgb[..., ::-1])[1].ravel()
    image = (1, "/eye", message("sensor_msgs/CompressedImage", header(START + 1), "jpeg", jpeg))
    bag, warnings = write_bag(tmp_path / "own", [*session(SENTENCES[:1]), image]), []
    assert read_episodes([bag], {"image": "/eye"})[0].scene == pytest.approx(live, abs=0.05)
    assert not read_episodes([bag], warn=warnings.append)[0].scene
    assert "--topic image=/eye" in warnings[0]


def test_only_kept_demonstrations_count_and_they_are_cut_as_they_were_live(simulate, tmp_path):
    robot, readings = simulate(), []
    robot.lockstep.tap("joint_states", readings.append)
    with taping(robot, tmp_path / "bag"):
        robot.say("let me show you how to wave")
        robot.lockstep.run(4)
        for seed, answer in enumerate(["no", "yes"]):
            readings.clear()
            for pose in guide_through(wave(NAO, seed)):
                robot.lockstep.send("guide", pose)
                robot.lockstep.run(0.05)
            assert robot.lockstep.run(3, until=lambda: robot.turn == "confirming")
            robot.say(answer)
    (live,) = read_demonstrations(robot.setup.profile.demonstrations("nao"))
    own = [(one.stamp, "/joint_states", joints(one.stamp, one.names, one.angles)) for one in readings]
    write_bag(tmp_path / "own", [(own[0][0], "/heard", text("wave")), *own])
    (episode,), (cut,) = (read_episodes([tmp_path / name]) for name in ("bag", "own"))
    assert (episode.words, episode.scene) == (("wave",), {})
    assert episode.motion.poses == pytest.approx(live.motion.poses, abs=1e-5)
    assert cut.motion.duration == pytest.approx(live.motion.duration, abs=0.15)
    assert cut.motion.at(live.motion.times) == pytest.approx(live.motion.poses, abs=0.1)
    assert linkbot("replay", tmp_path / "bag").exit_code == 0


@pytest.fixture
def study(simulate, tmp_path):
    robot = simulate(profile="P01")
    with taping(robot, tmp_path / "study" / "simulated"):
        robot.say("hit red fast")
        robot.say('=HYPERLINK("x"),\n@y')
    write_bag(tmp_path / "study" / "007", session(SENTENCES[:2]))
    return tmp_path / "study"


def test_a_study_has_a_row_for_each_instruction_and_takes_marks(study, tmp_path):
    out, marks = tmp_path / "study.csv", tmp_path / "marks.csv"
    assert linkbot("export", study, "--out", out).exit_code == 0
    table = rows(out)
    assert [(row["participant"], row["meaning"], row["outcome"]) for row in table] == [
        ("007", "", "unknown"),
        ("007", "", "unknown"),
        ("P01", "hit red fast", "done"),
        ("P01", "", "refused"),
    ]
    assert 0.5 < float(table[0]["motion_delay"]) < 1.5
    assert 6 < float(table[2]["motion_time"]) < 8
    assert table[3]["words"] == ' =HYPERLINK("x"), @y'
    assert "never overwritten" in linkbot("export", study, "--out", out).stderr

    marks.write_text("My marks\n\nBag;Instruction;Outcome\n7;2;-missed\nsimulated;1;\n")
    linkbot("export", study, "--marks", marks, "--out", tmp_path / "marked.csv")
    assert [row["outcome"] for row in rows(tmp_path / "marked.csv")] == [
        "unknown",
        " -missed",
        "done",
        "refused",
    ]
    linkbot("export", study, "--marks", tmp_path / "marked.csv", "--out", tmp_path / "again.csv")
    assert rows(tmp_path / "again.csv") == rows(tmp_path / "marked.csv")

    for lines, cause in [
        ("bag,instruction,outcome\n007,3,ok", "row 2: '3' is no instruction"),
        ("bag,instruction,outcome\n008,1,ok", "row 2: no bag has the name '008'"),
        ("bag,instruction,outcome\n007,1,ok\n007,1,bad", "row 3: instruction 1 has another mark"),
        ("instruction,outcome\n1,ok", "`bag` is missing"),
    ]:
        marks.write_text(lines)
        assert cause in linkbot("export", study, "--marks", marks, "--out", tmp_path / "bad.csv").stderr
    assert not (tmp_path / "bad.csv").exists()
