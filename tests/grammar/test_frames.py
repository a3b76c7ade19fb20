import itertools
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from linkbot.api import grammar
from linkbot.cli import main
from linkbot.grammar.frames.chain import best_path, marginals
from linkbot.grammar.frames.spans import align
from linkbot.grammar.frames.training import suiting
from linkbot.storage.corpus import parse_example, read_corpus, read_starter
from linkbot.values.errors import LinkbotError
from linkbot.values.words import split_words

STORED = Path(__file__).parents[1] / "stored"
COMMAND = """<?xml version="1.0"?>
<huricExample><commands><command><tokens>{}</tokens><semantics><frames><frame name="Locating"><frameElements>
<frameElement type="Sought_entity"><token id="2"/><token id="3"/><token id="4"/></frameElement>
</frameElements></frame></frames></semantics></command></commands></huricExample>"""


@pytest.fixture(scope="module")
def household():
    return grammar.load("household")


@pytest.fixture(scope="module")
def cafe(tmp_path_factory):
    """A team's own frames, trained by the command."""
    corpus = tmp_path_factory.mktemp("cafe") / "cafe.txt"
    lines = ['Wiping Surface="the bar" ; if you don\'t mind wipe the bar']
    for dish, table in itertools.product(["the soup", "a tea", "some cake"], ["the bar", "table two"]):
        lines.append(f'Serving Dish="{dish}" Goal="to {table}" ; serve {dish} to {table}')
        lines.append(f'Wiping Surface="{table}", Serving Dish="{dish}" ; wipe {table} and serve {dish}')
    corpus.write_text("\n".join(lines))
    model = corpus.with_suffix(".safetensors")
    assert CliRunner().invoke(main, ["train", str(corpus), "--out", str(model)]).exit_code == 0
    return model


def understand(model, sentence):
    return model.understand(split_words(sentence))


@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(0, 99))
def test_the_chain_agrees_with_listing_every_path(lengths, seed):
    rng = np.random.default_rng(seed)
    scores, steps = rng.normal(size=(sum(lengths), 3)), rng.normal(size=(3, 3))
    chances, moves, totals = marginals(scores, np.array(lengths), steps)
    for rows, total in zip(np.split(np.arange(len(scores)), np.cumsum(lengths)[:-1]), totals, strict=True):
        paths = np.array(list(itertools.product(range(3), repeat=len(rows))))
        worth = scores[rows, paths].sum(1) + steps[paths[:, :-1], paths[:, 1:]].sum(1)
        assert best_path(scores[rows], steps)[0] == paths[worth.argmax()].tolist()
        for path, chance in zip(paths, np.exp(worth - total), strict=True):
            chances[rows, path] -= chance
            np.subtract.at(moves, (path[:-1], path[1:]), chance)
    assert np.abs(chances).max() < 1e-9 > np.abs(moves).max()


def test_a_corpus_of_phrases_trains_and_reads_new_words(cafe):
    sentences = "Wipe the bar and serve a tea.\nserve a large lemonade to the terrace\n"
    first = 'Wiping Surface="the bar", Serving Dish="a tea"'
    assert CliRunner().invoke(main, ["parse", str(cafe)], sentences).stdout == f"{first}\n?\n"
    guesses = CliRunner().invoke(main, ["parse", str(cafe), "--best-guess"], sentences).stdout
    assert guesses == f'{first}\nServing Dish="a large lemonade" Goal="to the terrace"\n'


def test_eval_gives_both_f1s(cafe, tmp_path):
    (tmp_path / "test.txt").write_text('Serving Dish="a tea" Goal="the bar" ; serve a tea to the bar')
    words = CliRunner().invoke(main, ["eval", str(cafe), str(tmp_path / "test.txt")]).stdout.split()
    assert [words[at + 1] for at, word in enumerate(words) if word == "F1"] == ["100.0%", "50.0%"]


def test_a_word_that_was_taught_as_part_of_an_aside_is_not_dropped_elsewhere(cafe):
    model = grammar.load(cafe)
    assert understand(model, "if you don't mind serve a tea to the bar").sure
    assert not understand(model, "don't serve a tea to the bar").sure


def test_the_stored_model_opens():
    assert str(understand(grammar.load(STORED / "frames.safetensors"), "wipe the bar").meaning) == (
        'Wiping Surface="the bar"'
    )


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        (
            "bring me a chair from the studio",
            'Bringing Beneficiary="me" Theme="a chair" Source="from the studio"',
        ),
        ("take the stapler to the attic", 'Bringing Theme="the stapler" Goal="to the attic"'),
        (
            "go to the sauna and find bob's robe",
            'Motion Goal="to the sauna", Locating Sought_entity="bob\'s robe"',
        ),
    ],
)
def test_the_shipped_model_reads_new_sentences(household, sentence, meaning):
    understood = understand(household, sentence)
    assert str(understood.meaning) == meaning
    assert understood.meaning == grammar.parse_meaning(meaning)
    assert understand(household, " ".join(household.phrase(understood.meaning))).meaning == understood.meaning


@pytest.mark.parametrize(
    "sentence", ["", "don't take the mug", "take", "if there is a mug on the table take it", "take it " * 41]
)
def test_the_shipped_model_is_unsure_of_what_it_cannot_account_for(household, sentence):
    assert not understand(household, sentence).sure


def test_a_lesson_teaches_a_verb_for_other_objects_but_no_filler():
    model = grammar.load("household")
    model.learn(parse_example('Taking Theme="the mug" ; nab the mug'))
    model.learn(parse_example('Taking Theme="the mug" ; never take the mug'))
    understood = understand(model, "nab my book")
    assert (str(understood.meaning), understood.sure) == ('Taking Theme="my book"', True)
    assert not understand(model, "never take my book").sure


def test_verbs_are_inferred_and_arguments_must_be_said():
    lines = [
        'Taking Theme="it" ; please take it',
        'Taking Theme="a cup" ; take a cup now',
        'Taking Theme="x" ; take it',
    ]
    first, second, third = align(list(map(parse_example, lines)))
    assert (first.frames[0].verb, second.frames[0].verb, third) == (1, 0, None)


def test_the_starter_joins_only_a_corpus_that_cuts_phrases_alike():
    alike = suiting(read_starter(), [parse_example('Motion Goal="to the yard" ; go to the yard')])
    assert {p.name for example in alike for p in example.meaning.predicates} == {"Motion"}
    assert not suiting(read_starter(), [parse_example('Motion Goal="yard" ; go to the yard')])


def test_huric_folders_are_read_and_a_broken_file_is_named(tmp_path):
    tokens = "".join(
        f'<token id="{n}" surface="{w}"/>' for n, w in enumerate(["Find", "Ann", "'s", "hat"], 1)
    )
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "1.hrc").write_text(COMMAND.format(tokens))
    (tmp_path / "lab" / "._1.hrc").write_bytes(b"\0\5")
    assert read_corpus(tmp_path) == [
        parse_example("Locating Sought_entity=\"ann's hat\" ; find ann's hat", "lab")
    ]
    for broken in (COMMAND.format(tokens)[:200], COMMAND.format(""), "<html/>"):
        (tmp_path / "2.hrc").write_text(broken)
        with pytest.raises(LinkbotError, match=r"2\.hrc is not a whole HuRIC file"):
            read_corpus(tmp_path)


def test_a_spreadsheets_quotes_are_read_and_swapped_columns_refused():
    plain = parse_example('Taking Theme="a cup" ; take a cup')
    assert parse_example('"Taking Theme=""a cup""";take a cup') == plain
    with pytest.raises(LinkbotError, match="named role after"):
        parse_example('take a cup ; Taking Theme="a cup"')
