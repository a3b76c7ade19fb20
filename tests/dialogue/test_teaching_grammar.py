"""The esn core and the paper's four modes, on the simulated iCub."""

from pathlib import Path

import pytest
from reading import field, kinds, meant, refused, said, touched

from linkbot.dialogue.syllabus import read_actions
from linkbot.dialogue.turns import TURNS
from linkbot.storage.corpus import read_corpus
from linkbot.storage.profile import Profile
from linkbot.values.errors import LinkbotError
from linkbot.values.event import Event


@pytest.fixture
def icub(simulate):
    return lambda **options: simulate(**{"robot": "icub"} | options)


def lessons(profile="default"):
    subjects = ["icub-commands", "icub-descriptions"]
    return [
        (str(one.example.meaning), " ".join(one.example.words)) for one in Profile(profile).lessons(subjects)
    ]


def test_the_papers_sentence_is_carried_out_in_its_order(icub):
    events = icub().say("before you put the guitar on the left point to the violin")
    assert meant(events) == ["point violin, put guitar left"]
    assert kinds(events).count("moving") == 2
    assert set(touched(events)) == {"guitar"}
    assert events[-1].objects["guitar"][1] > 0.08


def test_a_learned_motion_is_a_skill(simulate):
    events = simulate(core="esn", scene="red,blue").say(
        "hit the red bell slowly after you point to the blue one fast"
    )
    assert meant(events) == ["point blue fast, hit red slowly"]
    assert [kind for kind in kinds(events) if kind in ("moving", "touched")] == [
        "moving",
        "moving",
        "touched",
    ]
    assert touched(events) == ["red"]


@pytest.mark.parametrize(
    "sentence",
    [
        "don't touch the guitar",
        "touch the guitar then point to the drum",
        "guitar the violin put",
        "the",
        "touch",
    ],
)
def test_nothing_moves_for_a_sentence_that_cannot_be_done_whole(icub, sentence):
    assert "moving" not in kinds(icub().say(sentence))


def test_asks_which_of_two(icub):
    robot = icub(scene="red,guitar,violin,red")
    assert "left or right" in said(robot.say("touch the red one"))
    assert touched(robot.say("right")) == ["red_right"]


def test_a_correction_teaches_at_once_outlives_the_run_and_can_be_undone(icub):
    robot = icub()
    assert refused(robot.say("boop the guitar"))
    assert meant(robot.say("No, I meant touch the guitar")) == ["touch guitar"]
    assert meant(robot.say("boop the violin")) == ["touch violin"]
    assert refused(icub(profile="someone else").say("boop the guitar"))

    later = icub()
    assert meant(later.say("boop the guitar")) == ["touch guitar"]
    assert "earlier time" in said(later.say("forget that"))
    later.say("no")
    assert lessons() == [("touch guitar", "boop the guitar")]

    robot.say("forget that")
    assert refused(robot.say("boop the guitar"))
    assert lessons() == []


def test_a_correction_ends_the_wrong_motion(icub):
    robot = icub()
    robot.say("touch the guitar", wait=False)
    robot.lockstep.run(0.5)
    robot.say("no I meant touch the violin")
    assert touched(robot.events) == ["violin"]
    assert lessons() == []  # the user misspoke: "guitar" must not come to mean the violin


@pytest.mark.parametrize("sentence", ["boop the guitar", "boop that gizmo"])
def test_a_correction_by_voice_is_confirmed_before_it_is_learned(icub, sentence):
    robot = icub()
    robot.lockstep.send("utterance", Event(0, "speech", fields={"text": "", "guess": sentence}))
    robot.lockstep.run(1)
    assert "Shall I learn" in said(robot.say("no I meant touch the guitar"))
    assert lessons() == []
    assert meant(robot.say("yes")) == ["touch guitar"]
    assert lessons() == [("touch guitar", sentence)]


def test_a_frozen_robot_obeys_a_correction_and_learns_nothing(icub):
    robot = icub(frozen=True)
    robot.say("boop the guitar")
    assert meant(robot.say("no I meant touch the guitar")) == ["touch guitar"]
    assert refused(robot.say("boop the guitar"))
    assert refused(robot.say("teach actions"))
    assert not Profile("default").folder.exists()


def test_asks_when_unsure_and_acts_only_on_yes(icub):
    robot = icub()
    assert "Do you mean" in said(robot.say("put the guitar"))
    assert "moving" not in kinds(robot.say("no"))
    robot.say("put the guitar")
    assert "left, middle or right" in said(robot.say("yes"))
    assert meant(robot.say("on the left")) == ["put guitar left"]


def test_teaching_actions_saves_only_what_is_confirmed(icub):
    robot = icub()
    (shown,) = meant(robot.say("teach actions"))
    assert robot.turn == "listening"
    assert "without" in said(robot.say("something with the drum"))
    robot.say("a slip of my tongue")
    robot.say("no")
    robot.say("abra cadabra")
    assert lessons() == []
    robot.say("yes")
    robot.say("end the lesson")
    assert lessons() == [(shown, "abra cadabra")]
    assert meant(robot.say("abra cadabra")) == [shown]


def test_describing_scenes_in_both_forms_and_from_both_sides(icub):
    robot = icub(scene="guitar,violin")
    first, second = said(robot.say("what do you see")), said(robot.say("what do you see"))
    assert first == "The guitar is to the left of the violin."
    assert second == "To the left of the violin is the guitar."
    robot.say("use my left")
    assert said(robot.say("what do you see")) == "The violin is to the left of the guitar."


def test_testing_scenes_describes_each_change(icub):
    robot = icub(scene="guitar,violin")
    robot.say("test scenes")
    robot.lockstep.run(2)
    robot.bridge.backend.move("guitar", 0.32, -0.2)
    robot.lockstep.run(3)
    assert len([text for text in field(robot.events, "said", "text") if "guitar" in text]) == 2


def test_teaching_scenes(icub):
    robot = icub(scene="guitar,violin")
    assert "where the guitar is" in said(robot.say("teach scenes"))
    robot.say("the guitar lies leftward of the violin")
    robot.say("yes")
    assert lessons() == [("left guitar violin", "the guitar lies leftward of the violin")]


def test_collect_saves_each_speaker_and_goes_on_where_it_left_off(icub, tmp_path):
    corpus, actions = tmp_path / "study.txt", tmp_path / "actions.txt"
    actions.write_text("\ufeffPoint Guitar\r\n\r\n# two\r\ntouch violin, point guitar\r\n")

    def sitting(speaker, *sentences):
        robot = icub(collect=str(corpus), collect_speaker=speaker, collect_actions=str(actions), frozen=True)
        robot.lockstep.send("utterance", Event(0, "mark"))
        robot.lockstep.run(60, until=lambda: robot.turn == "listening")
        for sentence in sentences:
            robot.say(sentence)
            robot.say("yes")
        return said(robot.events)

    sitting("1", "one")
    sitting("2", "uno")
    assert "last one" in sitting("1", "two", "three", "four")
    assert [(one.speaker, str(one.meaning), *one.words) for one in read_corpus(corpus)] == [
        ("1", "point guitar", "one"),
        ("2", "point guitar", "uno"),
        ("1", "point guitar", "two"),
        ("1", "touch violin, point guitar", "three"),
        ("1", "touch violin, point guitar", "four"),
    ]


def test_a_bad_action_list_is_reported_by_line(tmp_path):
    (tmp_path / "actions.txt").write_text('point guitar\nput "guitar\n')
    with pytest.raises(LinkbotError, match="line 2"):
        read_actions(tmp_path / "actions.txt")


def test_the_diagram_in_the_docs_is_the_state_machine():
    text = (Path(__file__).parents[2] / "docs" / "dialogue.md").read_text()
    drawn = {line.strip() for line in text.splitlines() if " --> " in line and ": " in line}
    sources = [[turn["source"]] if isinstance(turn["source"], str) else turn["source"] for turn in TURNS]
    assert drawn == {
        f"{source} --> {turn['dest']}: {turn['trigger']}"
        for turn, some in zip(TURNS, sources, strict=True)
        for source in some
    }
