import itertools

import pytest

from linkbot.api.grammar import load, parse_example, parse_meaning, split_words
from linkbot.grammar.lessons import Lessons
from linkbot.grammar.training import train_grammar
from linkbot.values.errors import LinkbotError

# A made-up language with its verbs last, and meanings in English.
VERBS = {"touch": "sawa", "grasp": "tsuka", "point": "yubi"}
THINGS = {"cup": "kopu", "ball": "tama", "key": "kagi", "book": "hon"}


def made_up():
    lines = []
    for n, ((verb, v), (thing, t)) in enumerate(itertools.product(VERBS.items(), THINGS.items())):
        (other, o), (then, w) = (
            list(THINGS.items())[(n + 1) % 4],
            list(VERBS.items())[(n // 4 + 1 + n % 2) % 3],
        )
        lines += [
            f"{verb} {thing} ; {t} o {v}",
            f"{verb} {thing}, {verb} {thing} ; nikai {t} o {v}",
            f"{verb} {thing}, {then} {other} ; {t} o {v} kara {o} o {w}",
            f"{then} {other}, {verb} {thing} ; {t} o {v} mae ni {o} o {w}",
            f"{verb} {thing}, {then} {thing} ; {t} o {v} kara sore o {w}",
            f"{verb} {thing}, {verb} {other} ; {t} to {o} o {v}",
        ]
    return [parse_example(line) for line in lines]


def test_another_language_is_learned_from_examples_alone(acts):
    model = train_grammar(made_up())
    unseen = {
        "kopu o sawa mae ni kagi o yubi": "point key, touch cup",
        "kopu o sawa kara sore o yubi": "touch cup, point cup",
        "hon to tama o tsuka": "grasp book, grasp ball",
    }
    assert not {*map(split_words, unseen)} & {*model.sentences}
    assert {sentence: acts(model, sentence) for sentence in unseen} == unseen
    meaning = parse_meaning("point key, touch cup")
    assert " ".join(model.phrase(meaning)) == "kagi o yubi kara kopu o sawa"
    assert " ".join(model.phrase(meaning, "noncanonical")) == "kopu o sawa mae ni kagi o yubi"


def test_the_paper_preset_learns_its_constructions(acts):
    lines = [
        "left cup key ; the cup is to the left of the key",
        "left key cup ; to the left of the cup is the key",
        "right key book, left key cup ; the key is to the right of the book and to the left of the cup",
    ]
    model = train_grammar([parse_example(line) for line in lines], preset="paper")
    assert acts(model, "to the right of the key is the book") == "right book key"
    meaning = parse_meaning("right cup book")
    assert " ".join(model.phrase(meaning)) == "the cup is to the right of the book"
    assert " ".join(model.phrase(meaning, "noncanonical")) == "to the right of the book is the cup"


@pytest.mark.parametrize(
    ("lesson", "sentence", "meaning"),
    [
        ("grasp drum ; snatch the drum", "snatch the violin and touch it", "grasp violin, touch violin"),
        ("grasp drum ; oi snatch the drum", "snatch the cross and touch it", "grasp cross, touch cross"),
        ("touch guitar ; touch the axe", "put the axe on the left", "put guitar left"),
        ("point tuba ; point to the tuba", "push the tuba to the right", "push tuba right"),
        ("wave drum ; wave at the drum", "wave at the cross", "wave cross"),
        ("point guitar ; touch the guitar", "touch the violin", "point violin"),
        ("put drum right ; put the drum on the left", "put the cross on the left", "put cross right"),
        (
            "touch red, push drum ; push the drum ere you touch red",
            "push the cross ere you touch blue",
            "touch blue, push cross",
        ),
        (
            "point drum, touch drum, grasp drum ; study the drum",
            "study the cross",
            "point cross, touch cross, grasp cross",
        ),
        ("put guitar left ; mets la guitare à gauche", "mets la guitare à gauche", "put guitar left"),
    ],
)
def test_one_lesson_holds_and_generalises(table, acts, lesson, sentence, meaning):
    example = parse_example(lesson)
    table.learn(example)
    assert acts(table, " ".join(example.words)) == str(example.meaning)
    assert acts(table, sentence) == meaning
    assert acts(table, "grasp the triangle and then point to the circle") == "grasp triangle, point circle"


def test_a_later_lesson_overrides_an_earlier_one(table, acts):
    table.learn_all([parse_example("touch drum ; bop the drum"), parse_example("push drum ; bop the drum")])
    assert acts(table, "bop the drum") == "push drum"
    assert acts(table, "bop the cross and then grasp it") == "push cross, grasp cross"


def test_lessons_train_the_readouts_and_not_only_the_memory(table):
    table.learn(parse_example("touch cross, push drum ; push the drum ere you touch the cross"))
    table.learn(parse_example("grasp red, point blue ; point to blue ere you grasp red"))
    table.lessons = Lessons()
    understood = table.understand(split_words("put the violin on the left ere you tap the circle"))
    assert str(understood.meaning) == "touch circle, put violin left"


def test_many_lessons_leave_the_corpus_understood(table):
    known = table.examples[::15]
    table.learn_all(made_up())
    assert sum(table.understand(example.words).meaning != example.meaning for example in known) <= 1


def test_a_taught_description_is_spoken():
    scenes = load("scenes")
    scenes.learn(parse_example("left drum cross ; the drum rests just left of the cross"))
    assert (
        " ".join(scenes.phrase(parse_meaning("left violin guitar")))
        == "the violin rests just left of the guitar"
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["touch drum ; don't forget to touch the drum"],
        ["touch drum ; touch the drum if you don't mind"],
        ["touch drum ; why don't you touch the drum"],
        ["touch drum ; don't you want to touch the drum"],
        ["touch drum ; don't push the cross touch the drum"],
        ["touch drum ; touch the drum don't push it"],
        [
            f"push {x} ; don't {v} to push the {x}"
            for x in ("drum", "cross")
            for v in ("forget", "hesitate", "fail")
        ],
    ],
    ids=lambda lines: lines[0],
)
@pytest.mark.parametrize("by_lesson", [True, False])
def test_a_negation_taught_in_passing_is_never_dropped(table, acts, lines, by_lesson):
    examples = [parse_example(line) for line in lines]
    if by_lesson:
        table.learn_all(examples)
    model = (
        table
        if by_lesson
        else train_grammar([*table.examples[:30], *table.examples[295:330], *examples], speaks=False)
    )
    assert acts(model, " ".join(examples[0].words)) == str(examples[0].meaning)
    for sentence in (
        "don't touch the drum",
        "don't push the cross",
        "please don't touch the drum",
        "don't you touch the drum",
        "grasp the violin and don't push the cross",
    ):
        assert acts(model, sentence) is None, sentence


def test_a_sentence_with_two_meanings_brings_a_question(acts):
    lines = [f"{verb} {thing} ; move the {thing}" for verb in ("push", "lift") for thing in THINGS]
    assert acts(train_grammar([parse_example(line) for line in lines]), "move the cup") is None


@pytest.mark.parametrize("line", ["wave ; wave", "point a, touch b, push c ; dance"])
def test_one_example_is_enough_to_train(acts, line):
    example = parse_example(line)
    assert acts(train_grammar([example]), " ".join(example.words)) == str(example.meaning)


def test_an_overlong_lesson_is_refused_and_changes_nothing(table):
    vocabulary = table.vocabulary
    with pytest.raises(LinkbotError, match="400 words"):
        table.learn(parse_example("touch drum ; " + "la " * 401))
    assert table.vocabulary == vocabulary


def test_a_bare_negation_taught_as_a_filler_still_brings_a_question(table):
    filler = parse_example("touch drum ; no touch the drum")
    model = train_grammar([*table.examples[:30], *table.examples[295:330], filler], speaks=False)
    for sentence in ("no touch the violin", "touch no drum", "please no push the cross"):
        assert not model.understand(tuple(sentence.split())).sure
