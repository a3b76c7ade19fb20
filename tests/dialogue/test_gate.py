import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.body.bells import bell_episodes
from linkbot.dialogue.forms import Forms
from linkbot.dialogue.lexicon import Lexicon, bare_words
from linkbot.dialogue.readers import MotionReader
from linkbot.storage.corpus import parse_example, read_corpus
from linkbot.values.errors import LinkbotError, RefusalError
from linkbot.values.paths import CONFIG
from linkbot.values.words import split_words

CORPUS = read_corpus(CONFIG / "corpora" / "bells.txt")
BELLS = list(dict.fromkeys(episode.words for episode in bell_episodes()))


def gate_for(sentences):
    forms = Forms([sentences])
    return MotionReader(forms, Lexicon(CORPUS, forms.vocabulary), CORPUS)


GATE = gate_for(BELLS)
KNOWN = sorted({word for sentence in GATE.sentences for word in sentence})


def read(sentence, gate=GATE):
    return str(gate.read(split_words(sentence)).meaning)


def test_every_corpus_line_reads_as_written():
    assert [GATE.read(example.words).meaning for example in CORPUS] == [example.meaning for example in CORPUS]


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("Please hit the RED bell slowly.", "hit red slowly"),
        ("Nao, could you gently tap the blue one?", "hit blue slowly"),
        ("quickly point towards the left green bell, thanks", "point green left fast"),
        ("slowly hit", "hit slowly"),
    ],
)
def test_sentences_that_are_not_in_the_corpus(sentence, meaning):
    assert read(sentence) == meaning


@pytest.mark.parametrize(
    "sentence",
    [
        "don't hit the red bell slowly",
        "don\u2019t hit the red bell slowly",
        "do not hit red slowly",
        "never hit red slowly",
        "\U0001f6ab hit red slowly",
        "hit the yellow bell slowly",
        "I hit the red bell fast",
        "hit the bell on my left fast",
        "hit the red bell right now",
        "hit",
        "the bell",
        "slowly red hit",
        "hit point red slowly",
        "hit red green slowly",
        "hit red slowly fast",
        "hit red slowly and point green fast",
    ],
)
def test_refusals(sentence):
    with pytest.raises(RefusalError):
        read(sentence)


@given(st.lists(st.sampled_from(KNOWN), max_size=6), st.integers(0, 6), st.text(min_size=1))
def test_one_untaught_word_always_refuses(words, at, text):
    if stranger := [word for word in split_words(text) if word not in KNOWN]:
        with pytest.raises(RefusalError, match="do not know"):
            GATE.read((*words[:at], *stranger, *words[at:]))


def test_any_vocabulary_combines_and_takes_the_fillers():
    taught = map(
        split_words, ["raise left arm", "raise right arm", "lower left arm", "wave", "turn on", "turn off"]
    )
    gate = gate_for(list(taught))
    assert read("please lower your right arm", gate) == "lower right arm"
    assert read("can you wave please", gate) == "wave"
    assert read("turn on", gate) == "turn on"
    with pytest.raises(RefusalError):
        read("ring the left bell", gate)


def test_a_lesson_teaches_a_synonym_but_never_a_filler():
    gate = gate_for(BELLS)
    gate.learn(
        [parse_example("hit red fast ; whack red fast"), parse_example("hit red fast ; don't hit red fast")]
    )
    assert read("whack the blue bell slowly", gate) == "hit blue slowly"
    with pytest.raises(RefusalError):
        read("don't hit blue slowly", gate)


def test_a_corpus_that_does_not_explain_its_words_is_reported():
    corpus = [parse_example("hit red ; hit red"), parse_example("hit blue ; hit red")]
    with pytest.raises(LinkbotError, match="hit red"):
        Lexicon(corpus, {word for example in corpus for word in bare_words(example.meaning)})
