import re
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs" / "motions.md"


def test_the_guides_example_runs_and_prints_what_it_says(tmp_path, monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", example)
    assert (tmp_path / "report.html").is_file()
