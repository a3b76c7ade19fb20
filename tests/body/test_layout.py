import pytest

from linkbot.body.layout import load_layout
from linkbot.values.errors import LinkbotError

TABLE, BELLS = load_layout("table"), load_layout("bells")


def row(layout, names):
    return [(thing.name, thing.place) for thing in layout.arrange(names)]


def test_objects_stand_in_a_centred_row_from_the_robots_left():
    assert row(TABLE, "Guitar, RED,drum") == [("guitar", "left"), ("red", "middle"), ("drum", "right")]
    assert row(TABLE, "guitar,none,violin") == [("guitar", "left"), ("violin", "right")]
    assert row(TABLE, "guitar,violin") == [("guitar", "middle"), ("violin", "middle")]
    assert row(TABLE, "")[:2] == [("guitar", "middle"), ("violin", "middle")]


def test_namesakes_get_names_of_their_own():
    assert [name for name, _ in row(TABLE, "red,red,red,red")] == ["red_left", "red_2", "red_3", "red_right"]
    assert row(BELLS, "red,red") == [("red_left", "left"), ("red_right", "right")]


@pytest.mark.parametrize(
    ("layout", "names", "message"),
    [
        (TABLE, "guitar,piano", "no 'piano'; choose from guitar, violin"),
        (TABLE, "red,green,blue,yellow,drum", "4 places"),
        (TABLE, "drum,drum", "names the drum twice"),
        (BELLS, "guitar", "no 'guitar'; choose from red"),
        (BELLS, "red,green,blue", "2 places"),
    ],
)
def test_a_scene_that_cannot_be_set_up_says_why(layout, names, message):
    with pytest.raises(LinkbotError, match=message):
        layout.arrange(names)
