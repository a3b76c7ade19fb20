import re
from pathlib import Path

import pytest

from linkbot.stack.options import user_options

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_has_every_option():
    text = (ROOT / "docs" / "reference.md").read_text()
    assert [
        option.name for option in user_options() if f"`--{option.name.replace('_', '-')}" not in text
    ] == []


def test_the_architecture_example_runs():
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text(), re.DOTALL
    )
    names = {}
    exec(example, names)
    assert names["events"][-1].kind == "done"
