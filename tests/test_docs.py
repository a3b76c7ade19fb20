"""The manual's links lead somewhere, and its examples run and give what they say."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from reading import kinds, said

from linkbot.cli import main
from linkbot.stack.options import user_options

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LESSON = ROOT / "docs" / "first-lesson.md"


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page, "bash|sh")).replace("\\\n", " ")
    found = re.findall(r"(?:^|\| )(?:\.venv/bin/)?linkbot (.*?)(?: [<>|].*)?$", lines, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in found]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}


def pages(chosen=lambda page: True):
    return pytest.mark.parametrize("page", list(filter(chosen, PAGES)), ids=lambda page: page.name)


@pages()
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"docs/{page.name}" not in readme] == []


def test_the_reference_has_every_command_and_option():
    text = (ROOT / "docs" / "reference.md").read_text()
    names = [f"`--{option.name.replace('_', '-')}" for option in user_options()]
    names += [f"`{name}`" for name in main.list_commands(click.Context(main))]
    assert [name for name in names if name not in text] == []


@pages(commands)
def test_commands_use_options_that_exist(page):
    for name, *words in commands(page):
        command = main.get_command(click.Context(main), name)
        known = {
            flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)
        }
        assert {word for word in words if word.startswith("--")} <= known


@pages(lambda page: blocks(page, "python"))
def test_python_examples_print_what_they_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    example = "".join(blocks(page, "python"))
    exec(example, {})
    promised = re.findall(r"print\(.*\)  # (.*)", example)
    assert [line for line in capsys.readouterr().out.splitlines() if line in promised] == promised


@pytest.mark.flaky(reruns=2)
def test_the_first_lesson(simulate, tmp_path):
    for name in ("nao", "icub"):
        robot = simulate(robot=name, profile="first")
        script = "".join(blocks(LESSON, f"dialogue {name}"))
        for sentence, answer in re.findall(r"you +(.*)\n(?:robot +(.*)\n)?", script):
            events = robot.say(sentence)
            assert said(events) == answer
            assert answer or kinds(events)[-1] == "done"

    listing, *_ = (
        subprocess.check_output([sys.executable, "-m", "linkbot", *words], cwd=tmp_path, text=True)
        for words in commands(LESSON)
        if "--console" not in words
    )
    assert "whack" in listing
    assert "whack the red bell fast" in (tmp_path / "lesson.html").read_text()
