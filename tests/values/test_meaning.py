import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.values.errors import LinkbotError
from linkbot.values.meaning import Meaning, Predicate, parse_meaning

values = st.text('ab1 é,;#"\\=<A.', min_size=1, max_size=6).filter(
    lambda text: unicodedata.is_normalized("NFKC", text)
)
predicates = st.builds(
    lambda name, arguments: Predicate(name, tuple(v for _, v in arguments), tuple(r for r, _ in arguments)),
    values,
    st.lists(st.tuples(st.sampled_from(["", "Theme"]), values), max_size=3),
)


@given(st.lists(predicates, min_size=1, max_size=3))
def test_a_meaning_reads_back(listed):
    meaning = Meaning(tuple(listed))
    assert parse_meaning(str(meaning)) == meaning


def test_case_spacing_and_repeat_digits_do_not_matter():
    assert str(parse_meaning(" PUT1  Guitar left ,put2 drum 12")) == "put guitar left, put drum 12"


def test_named_arguments_keep_their_text():
    (predicate,) = parse_meaning('bring Theme="a Chair, red" here').predicates
    assert (predicate.arguments, predicate.roles) == (("a Chair, red", "here"), ("Theme", ""))


@pytest.mark.parametrize(
    "text", ["", "put guitar,", ", put", 'put "guitar', 'Theme="a chair"', "put a=", 'put ""']
)
def test_malformed_meanings_are_refused(text):
    with pytest.raises(LinkbotError, match="write it like"):
        parse_meaning(text)
