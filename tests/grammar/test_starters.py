import itertools

import pytest

from linkbot.api import grammar
from linkbot.grammar.scenes import row_meaning
from linkbot.storage.corpus import read_corpus
from linkbot.values.errors import RefusalError
from linkbot.values.paths import CONFIG

TABLE = {
    "before you put the guitar on the left point to the violin": "point violin, put guitar left",
    "Could you grab the trumpet, and then place it in the centre?": "grasp trumpet, put trumpet middle",
    "tap the fiddle twice please": "touch violin, touch violin",
    "touch the blue one three times": "touch blue, touch blue, touch blue",
    "push the cross and the drum to the right": "push cross right, push drum right",
    "point at and touch the circle": "point circle, touch circle",
    "before touching it point to the yellow block": "point yellow, touch yellow",
    "push the drum but first pick up the red one": "grasp red, push drum",
}


@pytest.mark.parametrize("sentence", TABLE)
def test_table_commands(table, acts, sentence):
    assert acts(table, sentence) == TABLE[sentence]


def test_bell_commands(acts):
    bells = grammar.load("bell-actions")
    sentence = "hit the red bell slowly after you point to the blue one fast"
    assert acts(bells, sentence) == "point blue fast, hit red slowly"
    assert acts(bells, "please ring the green one") == "hit green"
    assert acts(bells, "hit the blue bell on the left quickly") == "hit blue left fast"


def test_there_is_no_cap_on_actions(table, acts):
    sentence = " and then ".join(["put the drum on the left", "touch the cross", "grasp the violin"] * 4)
    assert acts(table, sentence) == ", ".join(["put drum left", "touch cross", "grasp violin"] * 4)


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "touch",
        "the guitar",
        "touch push",
        "touch push the guitar",
        "put the guitar",
        "touch the left",
        "left the put on guitar the",
        "guitar the touch",
        "don't touch the guitar",
        "touch the guitar \N{NO ENTRY SIGN}",
        "touch the drum " * 200,
    ],
    ids=lambda sentence: sentence[:30],
)
def test_what_is_no_command_is_not_acted_on(table, acts, sentence):
    assert acts(table, sentence) is None


def test_an_untaught_word_is_named_and_guessed(table):
    understood = table.understand(grammar.split_words("put the tuba on the left"))
    assert (str(understood.meaning), understood.unknown, understood.sure) == (
        "put tuba left",
        ("tuba",),
        False,
    )


def test_the_running_guess_changes_its_mind(table):
    guesses = table.guesses(grammar.split_words("touch the drum after you push the cross"))
    assert [str(guesses[at].meaning) for at in (2, 7)] == ["touch drum", "push cross, touch drum"]


@pytest.mark.parametrize("name", grammar.SHIPPED)
def test_a_shipped_model_has_its_corpus_and_no_word_of_the_dialogue(name):
    model = grammar.load(name)
    assert model.examples == read_corpus(CONFIG / "corpora" / f"{name}.txt")
    assert not {"no", "not", "don't", "never", "stop", "yes", "forget", "resume", "meant"} & {
        *model.vocabulary
    }


def test_every_row_is_described_in_both_forms():
    scenes = grammar.load("scenes")
    objects = ("guitar", "violin", "red", "cross")
    for row in (row for size in range(1, 5) for row in itertools.permutations(objects, size)):
        for focus in row:
            meaning = row_meaning(row, focus)
            rest = [word for p in meaning.predicates for word in (p.name, *p.arguments[1:])]
            for form, expected in {"canonical": [focus, *rest], "noncanonical": [*rest, focus]}.items():
                said = scenes.phrase(meaning, form)
                assert [word for word in said if word in (*objects, "left", "middle", "right")] == expected


def test_the_papers_figure_9():
    meaning = row_meaning(["trumpet", "violin", "guitar"], "violin")
    assert str(meaning) == "right violin trumpet, left violin guitar"
    said = " ".join(grammar.load("scenes").phrase(meaning, "noncanonical"))
    assert said == "to the right of the trumpet and to the left of the guitar is the violin"
    with pytest.raises(RefusalError, match="drum"):
        row_meaning(["violin"], "drum")


def test_a_meaning_that_cannot_be_said_gives_no_sentence(table):
    assert table.phrase(grammar.parse_meaning("left put drum drum drum")) is None
