import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkbot.storage.demonstrations import file_name, read_demonstrations, write_demonstrations
from linkbot.values.episode import Episode, Motion
from linkbot.values.errors import LinkbotError

CLEAN = "time,arm,neck,scene.x\n0,0.1,-0.5,320\n0.5,0.25,-0.5,320\n1,0.1,-0.5,320\n"
INDEX = "file,sentence\na.csv,wave\nb.csv,wave twice\nc.csv,bow\n"


def folder_with(folder, episode=CLEAN, index=INDEX):
    for name, text in {"demos.csv": index, "a.csv": CLEAN, "b.csv": episode, "c.csv": CLEAN}.items():
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("0.", "0,"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n") + ",,,,,\n\n",
        "Wave, take 2\n\n" + CLEAN.upper(),
        CLEAN.replace("time", "Time (s)").replace("arm", '"arm [rad]"'),
        CLEAN.replace("0.25", "2.50E-01").replace("-", "\u2212").replace("E\u2212", "E-"),
        CLEAN.replace("x\n", "x\ns,[rad],rad,-\n"),
        CLEAN.replace("x\n", "x,Remarks\n").replace("320\n", "320,checked\n", 1),
        CLEAN + "1,0.1,-0.5,320\n",
        ",time,arm,neck,scene.x\n0,100,0.1,-0.5,320\n1,100.5,0.25,-0.5,320\n2,101,0.1,-0.5,320\n",
    ],
)
def test_spreadsheet_forms_read_like_the_clean_file(tmp_path, text):
    clean, other, _ = read_demonstrations(folder_with(tmp_path, text))
    assert other.motion.joints == clean.motion.joints == ("arm", "neck")
    assert other.scene == clean.scene == {"x": 320}
    np.testing.assert_array_equal(other.motion.times, [0, 0.5, 1])
    np.testing.assert_array_equal(other.motion.poses, clean.motion.poses)


def test_an_index_as_people_type_it(tmp_path):
    index = 'Sentence;File;notes\n"Wave!";A.CSV;good\n;;\nWave, twice;.\\b;\nbow;c.csv\n'
    episodes = read_demonstrations(folder_with(tmp_path, index=index))
    assert [(one.name, *one.words) for one in episodes] == [
        ("a.csv", "wave"),
        ("b.csv", "wave", "twice"),
        ("c.csv", "bow"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.25", "NaN"), "row 3: `arm` holds 'NaN'"),
        ("Title\n\n" + CLEAN.replace("0.25", "#DIV/0!"), "row 5: `arm` holds '#DIV/0!'"),
        (CLEAN.replace("0.25", ""), "row 3: `arm` is empty"),
        (CLEAN[:-10], "row 4: `neck` is empty"),
        (CLEAN.replace(",neck", "").replace(",-0.5", ""), "row 1: the column `neck` is missing"),
        (CLEAN.replace("time", "t"), "row 1: the column `time` is missing"),
        (CLEAN.replace("neck", "ARM"), "row 1: two columns"),
        (CLEAN.replace("\n1,", "\n0.4,"), "row 4: time runs backwards"),
        (CLEAN.replace("\n1,", "\n1000,"), "row 4: time passes the limit.*in seconds"),
        (CLEAN.replace("0.25", "45"), "row 3: `arm` is 45, which looks like degrees"),
        (CLEAN.replace("arm", "arm (deg)"), "row 1: .* is in degrees"),
        (CLEAN.replace("0.25", "0,25"), "row 3: a cell has no column name"),
        (CLEAN.replace("0.25", '"1,250"'), "row 3: .* has a comma where other cells have a point"),
        (CLEAN.splitlines()[0], "row 1: an episode needs"),
    ],
)
def test_faults_are_reported_by_file_and_row(tmp_path, text, message):
    with pytest.raises(LinkbotError, match=f"b.csv, {message}"):
        read_demonstrations(folder_with(tmp_path, text))


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (INDEX.replace("b.csv", "gone.csv"), "row 3: there is no file gone.csv"),
        (INDEX.replace("bow", "?"), "row 4: the sentence is empty"),
        (INDEX.replace("sentence", "text"), "row 1: the column `sentence` is missing"),
        ("file,sentence\n", "lists 0 episodes"),
    ],
)
def test_faults_of_the_index(tmp_path, index, message):
    with pytest.raises(LinkbotError, match=f"demos.csv.* {message}"):
        read_demonstrations(folder_with(tmp_path, index=index))


@given(
    st.lists(st.floats(-6, 6), min_size=2, max_size=20), st.sampled_from(["arm", "=1+1", "épaule, gauche"])
)
def test_a_folder_reads_back_as_written(angles, joint):
    motion = Motion((joint,), np.arange(len(angles)) / 30, np.array(angles)[:, None])
    with tempfile.TemporaryDirectory() as folder:
        write_demonstrations(Path(folder), [Episode("takes/one", ("wink", "schön"), motion, {"hue": 0.5})])
        assert ",=" not in (Path(folder) / "takes/one.csv").read_text()
        (back,) = read_demonstrations(Path(folder))
    assert (back.name, back.words, back.scene) == ("takes/one.csv", ("wink", "schön"), {"hue": 0.5})
    assert back.motion.joints == (joint,)
    np.testing.assert_allclose(back.motion.poses, motion.poses, atol=1e-6)


@pytest.mark.parametrize("name", ["../up.csv", "/somewhere/up.csv", "a/../../up.csv"])
def test_a_written_file_stays_inside_its_folder(name):
    assert file_name(Episode(name, (), None)) == "up.csv"
