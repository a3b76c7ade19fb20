import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.speech.vocabulary import Vocabulary

LINES = ["hit red slowly", "hit blue slowly", "hit blue fast", "slowly hit red", "no i meant", "hit", "red"]
VOCABULARY = Vocabulary([line.split() for line in LINES], answers=["no"])


@pytest.mark.parametrize(
    ("text", "unfinished"),
    [
        ("hit", True),
        ("hit red", True),
        ("red hit", True),
        ("hit red fast", False),
        ("slowly", False),
        ("no", False),
    ],
)
def test_where_a_speaker_is_likely_to_go_on(text, unfinished):
    assert VOCABULARY.is_unfinished(tuple(text.split())) == unfinished


def test_word_order_carries_over_to_like_words():
    assert VOCABULARY.may_follow("red", "fast")
    assert not VOCABULARY.may_follow("red", "blue")


def test_digits_are_spelt_unless_they_were_taught():
    assert Vocabulary([("3",)]).read("Push 2, 3!") == ("push", "two", "3")


@given(st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=6)), st.integers(0, 900))
def test_examples_fit_their_budget_and_show_every_word_if_they_can(sentences, budget):
    vocabulary = Vocabulary(sentences)
    examples = vocabulary.examples(budget)
    assert sum(len(each) + 1 for each in examples) <= budget
    assert budget < 7 * len(sentences) or {word for each in examples for word in each} == vocabulary.words
