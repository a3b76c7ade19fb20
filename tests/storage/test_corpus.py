import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.storage.corpus import format_example, parse_example, read_corpus, write_corpus
from linkbot.values.errors import LinkbotError
from linkbot.values.example import Example
from linkbot.values.meaning import parse_meaning
from linkbot.values.words import split_words

CLEAN = "put clé left ; put the clé on the left\npoint drum, touch drum ; point to the drum then touch it\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        file = tmp_path / "corpus.txt"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(file)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace(" then", ", then").replace("\n", "!\n"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(" ; ", "\t;\t").replace("\n", " # why\n\n;\n"),
        "meaning;sentence\n" + CLEAN,
        CLEAN.replace(" ; ", "\t"),
        "".join(f'"{line}"\n' for line in CLEAN.replace(" ; ", '";"').splitlines()),
        f"Prose; more.\n<closed words>\nthe on\n</closed words>\n<train data>\n{CLEAN}</train data>",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert read(text) == read(CLEAN)


def test_hinauts_numbers_tags_digits_and_speakers(read):
    (example,) = read("### subject 2: K\n7.\ttap1 a1, tap2 a2 <o> PA </o> ; tap1 a1 , tap2 -s a2 . # ['X']")
    assert example == Example(parse_meaning("tap a, tap a"), ("tap", "a", "tap", "s", "a"), "2: K")


@pytest.mark.parametrize(
    "line", ["touch drum", "touch drum ; ...", " ; touch it", 'touch "drum ; touch it', "a,,b ; c"]
)
def test_a_bad_line_is_reported_by_number(read, line):
    with pytest.raises(LinkbotError, match=r"corpus\.txt, line 4: "):
        read(f"# title\n{CLEAN}{line}\n")


def test_swapped_columns_are_refused(read):
    with pytest.raises(LinkbotError, match="sentences first"):
        read("touch the drum ; touch drum\n" * 10)


def test_other_encodings_and_empty_files_are_refused(read):
    with pytest.raises(LinkbotError, match=r"line 1: .* UTF-8"):
        read(CLEAN.encode("latin-1"))
    with pytest.raises(LinkbotError, match="no example"):
        read("# nothing\n")


@given(st.text("ab12 é'#;\"<>", max_size=20).map(split_words).filter(bool))
def test_a_line_reads_back(words):
    example = Example(parse_meaning('go "box1" Theme="a; #1"'), words)
    assert parse_example(format_example(example)) == example


def test_speakers_are_written_and_read(tmp_path):
    examples = [parse_example("touch drum ; tap it", speaker) for speaker in ("a", "a", "b", "")]
    write_corpus(tmp_path / "c.txt", examples)
    assert read_corpus(tmp_path / "c.txt") == examples


def test_the_public_corpora_read_as_they_are(public_data):
    english = read_corpus(public_data / "hinaut" / "english-190.txt")
    assert (len(english), len({example.speaker for example in english})) == (190, 5)
    assert not any(letter.isdigit() for example in english for letter in format_example(example))
    assert len(read_corpus(public_data / "hinaut" / "constructions-462.txt")) == 462
