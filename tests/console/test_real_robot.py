"""The page for a real iCub. Only the console's node runs, and the test speaks for the rest of the graph."""

import time

import pytest

from linkbot.body.description import load_robot
from linkbot.body.layout import load_layout
from linkbot.nodes.client import wait_for
from linkbot.values.event import Event
from linkbot.values.health import Health, Level
from linkbot.values.scene import Scene
from linkbot.values.sensing import Joints

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def console(browser, start_console):
    return start_console("run", "--console", "--nodes", "console", "--robot", "icub", "--backend", "yarp")


@pytest.fixture(scope="module")
def page(console, open_page):
    page = open_page(console)
    page.wait_for_function("window.did_handshake")
    return page


def keep_sending(console, topic, value, until):
    wait_for(
        lambda: console.client.send(topic, value) or time.sleep(0.1) or until(), f"the page to show {topic}"
    )


def test_it_draws_the_measured_pose_and_what_vision_finds_and_hides_the_simulator(page, console):
    robot, picture = load_robot("icub"), page.locator("[data-picture=robot] img[src]")
    before = picture.get_attribute("src")
    moved = Joints(time.time(), robot.joint_names, robot.rest_pose + 0.1)
    keep_sending(console, "joint_states", moved, lambda: picture.get_attribute("src") != before)
    before = picture.get_attribute("src")
    scene = Scene(time.time(), load_layout("table").arrange("drum,blue"))
    keep_sending(console, "scene", scene, lambda: picture.get_attribute("src") != before)
    expect(page.get_by_text("drum (middle)")).to_be_visible()
    expect(page.get_by_text("iCub, real robot")).to_be_visible()
    expect(page.get_by_text("On the table")).to_have_count(0)


def test_the_grammar_guesses_word_by_word(page, console):
    words = ["before", "you", "touch", "the", "drum", "point", "to", "the", "violin"]
    for ending, verdict in (([], "sure enough to act"), (["<i>twice"], "Never taught: <i>twice")):
        heard = Event(time.time(), "heard", 1, {"text": " ".join(words + ending)})
        keep_sending(console, "events", heard, page.get_by_text(verdict).is_visible)
        expect(page.locator(".guesses .word")).to_have_text(words + ending)
        expect(page.locator(".guess").nth(8)).to_have_text("point violin, touch drum")


def test_faults_are_shown_and_stop_needs_no_supervisor(page, console):
    requests = console.client.watch("latch")
    page.get_by_role("tab", name="Health").click()
    fault = [Health(time.time(), "/linkbot/vision", Level.ERROR, "No camera image arrives.")]
    keep_sending(console, "diagnostics", fault, page.get_by_text("No camera image arrives.").is_visible)
    expect(page.get_by_role("status")).to_have_text("Waiting for bridge")
    wait_for(lambda: page.keyboard.press("Escape") or requests, "the stop")
    assert requests[0].kind == "stop"


def test_a_stop_that_cannot_arrive_says_so(page, console):
    page.context.set_offline(True)
    page.keyboard.press("Escape")
    expect(page.locator(".alarm")).to_have_text("The stop did not reach the robot.")
