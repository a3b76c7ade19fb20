"""The page in headless Chromium, on the live stack that `linkbot demo` ends on."""

import numpy as np
import pytest
from reading import kinds, touched

from linkbot.nodes.client import wait_for

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def console(browser, start_console, tmp_path_factory):
    opener = tmp_path_factory.mktemp("browser") / "open"
    opener.write_text('#!/bin/sh\necho "opened $1" >&2\n')
    opener.chmod(0o755)
    return start_console("demo", DISPLAY="none", BROWSER=str(opener))


@pytest.fixture(scope="module")
def first_page(console, open_page):
    page = open_page(console)
    expect(page.locator(".note.done")).to_be_visible(timeout=180_000)
    return page


@pytest.fixture
def page(first_page, console):
    expect(first_page.get_by_role("status")).to_have_text("Ready")
    console.client.events.clear()
    return first_page


def say(page, sentence):
    page.get_by_label("Sentence", exact=True).fill(sentence)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def until(console, kind):
    wait_for(lambda: kind in kinds(console.client.events), kind, 120)


def chart(page, name):
    return page.locator(f".chart.{name}").evaluate("chart => getElement(chart).chart.getOption().series")


def test_the_demo_opens_the_page_and_rings_the_bell_there(page, console):
    assert f"opened {console.address}" in console.output
    for text in ("Understood: hit red slowly", "Touched: red"):
        expect(page.get_by_role("log")).to_contain_text(text)
    expect(page.locator("[data-picture=camera] .ring")).to_have_text(["red", "green"])
    assert page.locator("[data-picture=robot] img").evaluate("image => image.naturalWidth") > 0
    wait_for(
        lambda: chart(page, "slow-layer")[-1]["data"] == chart(page, "slow-layer")[2]["data"][-1:], "rest"
    )
    rehearsed, measured = (np.array(line["data"]) for line in chart(page, "motion")[:2])
    assert np.ptp(measured[:, 1]) == pytest.approx(np.ptp(rehearsed[:, 1]), abs=5)
    assert np.ptp(measured[:, 1]) > 10


def test_speech_through_the_microphone_rings_a_bell_on_a_table_laid_anew(page, console):
    page.get_by_label("Robot's left").click()
    page.get_by_role("option", name="blue").click()
    expect(page.locator("[data-picture=camera] .ring")).to_have_text(["blue", "green"])
    press(page, "Swap sides")
    expect(page.locator("[data-picture=camera] .ring")).to_have_text(["green", "blue"])
    press(page, "Microphone")
    until(console, "moving")
    press(page, "Microphone")
    until(console, "done")
    assert touched(console.client.events)[0] == "green"
    page.get_by_role("tab", name="Health").click()
    expect(page.locator(".nodes")).to_contain_text("speech_in")
    expect(page.get_by_text("Motion to first command").locator("+ div")).not_to_have_text("-")


@pytest.mark.parametrize("way", ["button", "escape", "typed"])
def test_stop_holds_the_arm_until_resume(page, console, way):
    say(page, "hit green slowly")
    until(console, "moving")
    {
        "button": lambda: page.get_by_role("button", name="STOP").click(),
        "escape": lambda: page.keyboard.press("Escape"),
        "typed": lambda: say(page, "Stop!"),
    }[way]()
    until(console, "stopped")
    if way == "typed":  # the supervisor sends a stop of its own, which must not come after the resume
        expect(page.locator(".line.heard").get_by_text("Stop!")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Stopped")
    assert "done" not in kinds(console.client.events)
    press(page, "Resume")


def test_a_sentence_is_taught_and_forgotten_and_its_html_stays_text(page, console):
    sentence = 'ding <img src=x onerror="window.ran=1"> ${window.ran=1}`</script>'
    say(page, sentence)
    expect(page.locator(".line.heard").get_by_text(sentence)).to_be_visible()
    expect(page.locator(".note.refused").last).to_contain_text('I do not know the word "ding"')
    page.reload()  # the conversation now comes inside the page itself
    expect(page.locator(".line.heard").get_by_text(sentence)).to_be_visible()
    page.wait_for_function("window.did_handshake")
    press(page, "Teach it what that meant")
    expect(page.get_by_label("When I say")).not_to_have_value("")  # the page fills in the last sentence
    page.get_by_label("When I say").fill("ding <b> dong")
    page.get_by_label("I mean").fill("hit green fast")
    press(page, "Teach")
    expect(page.locator(".lesson")).to_contain_text(["ding <b> dong"])
    until(console, "done")
    console.client.events.clear()
    press(page, "Try")
    until(console, "done")
    assert touched(console.client.events) == ["green"]
    press(page, "Forget")
    press(page, "Yes")
    expect(page.locator(".lesson")).to_have_count(0)
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(("width", "height"), [(375, 667), (820, 1180), (1024, 700), (1366, 768)])
def test_the_stop_button_stays_in_view_and_nothing_overflows(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.get_by_role("tab", name="Health").click()
    page.mouse.wheel(0, 5000)
    expect(page.get_by_role("button", name="STOP")).to_be_in_viewport(ratio=1)
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")


def test_a_frozen_and_a_closed_tab_disturb_nothing(page, console, open_page):
    frozen, closed = open_page(console), open_page(console)
    for other in (frozen, closed):
        expect(other.locator("[data-picture=camera] .ring")).to_have_count(2)
    debugger = frozen.context.new_cdp_session(frozen)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    say(page, "hit blue fast")
    until(console, "moving")
    closed.close()
    expect(page.get_by_role("log")).to_contain_text("Touched: blue")
    until(console, "done")
    assert "stopped" not in kinds(console.client.events)
    frozen.close()


def test_a_motion_is_posed_shown_and_trained(page, console):
    readings = console.client.watch("joint_states")
    page.get_by_role("tab", name="Teach").click()
    page.get_by_label("Its name").fill("salute")
    press(page, "Start")
    hand = "document.querySelector('[data-hand=right]')?.getBoundingClientRect().toJSON()"
    ring = page.wait_for_function(hand).json_value()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 20, y - 80, steps=8)
    page.mouse.up()
    page.wait_for_function(f"{hand}.y < {ring['y'] - 50}")
    press(page, "Show the robot")
    press(page, "Yes")
    assert np.ptp([joints.angles for joints in readings], axis=0).max() > 0.3
    press(page, "Finish")
    expect(page.locator(".training")).to_be_visible()
