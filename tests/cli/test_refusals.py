import pytest
from bad_inputs import CASES
from bagging import linkbot


@pytest.mark.parametrize("name", CASES)
def test_a_bad_file_gets_one_sentence_and_nothing_is_written(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    arguments = CASES[name].lay(tmp_path)
    before = set(tmp_path.rglob("*"))
    result = linkbot(*arguments)
    *warnings, error = result.stderr.splitlines()
    assert result.exit_code == 1 and all(line.startswith("Warning: ") for line in warnings)
    assert error.startswith("Error: ") and CASES[name].says in error
    assert len(error.replace(str(tmp_path), "")) < 400
    assert set(tmp_path.rglob("*")) == before
