"""A person in the simulated user's place, in a real browser."""

import json
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_person_is_shown_the_task_sees_what_is_imagined_and_is_scored(open_page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "linkbot", "trial", "--console", "--console-port", str(port), "--typed"]
    command += ["--robot", "nao", "--tasks", "1", "--seed", "100", "--json", "--out", str(tmp_path / "out")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as trial:
        try:
            assert any(str(port) in line for line in trial.stderr)
            page = open_page(SimpleNamespace(address=f"http://127.0.0.1:{port}"))
            page.get_by_role("button", name="Start", exact=True).click()
            expect(page.locator(".task")).to_contain_text("It must not move.")
            page.get_by_label("Sentence").fill("imagine hit left slowly")
            page.get_by_label("Sentence").press("Enter")
            expect(page.get_by_text("Imagined: the robot is not moving")).to_be_visible()
            page.get_by_role("button", name="Next").click()
            expect(page.locator(".task")).to_contain_text("1 of 1 tasks succeeded")
            page.close()
            scores = json.loads(trial.communicate(timeout=60)[0])
        finally:
            trial.kill()
    assert (scores["user"], scores["succeeded"], scores["motions"]) == ("person", 1, 0)
