"""Jitter, stop delay, memory and load of the live stack with its console. Run it under tests/loopback.

Chromium runs on the same machine, and without a graphics card.
"""

import argparse
import contextlib
import os
import shutil
import tempfile
import time

import numpy as np
import psutil
from live import SENTENCES, Bench, lateness, p95, report
from playwright.sync_api import sync_playwright

from linkbot.nodes.client import Client, running_stack

ADDRESS = "http://127.0.0.1:8240"
# The browser stamps each press as it reaches the machine, before the page gets to it.
STAMP_PRESSES = """for (const kind of ["pointerdown", "keydown"]) addEventListener(
    kind, ({ timeStamp }) => (window.pressed = Date.now() - performance.now() + timeStamp), true)"""


def open_page(browser):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(ADDRESS)
    page.locator("[data-picture=robot] img[src]").wait_for()
    page.locator(".example").first.wait_for()
    page.evaluate(STAMP_PRESSES)
    return page


def press_stop(page, by_key):
    if by_key:
        page.keyboard.press("Escape")
    else:
        page.mouse.click(1250, 34)
    return page.evaluate("window.pressed") / 1000


def measure(title, bench, console, rounds, stop):
    """Each round starts a motion, and stops it while it is being drawn and plotted."""
    ticks, delays = bench.client.watch("joint_states"), []
    console.cpu_percent()
    for number in range(rounds):
        bench.delay_to("moving", lambda: bench.type(bench.sentences[number % len(bench.sentences)]))  # noqa: B023
        time.sleep(bench.noise.uniform(1.0, 1.5))
        delays.append(bench.delay_to("stopped", lambda: stop(number)))  # noqa: B023
        bench.settle()
    late = lateness([joints.stamp for joints in ticks], 0.02)
    print(f"{title}: the console takes {console.cpu_percent():.0f}% of a core")
    report("  Bridge tick after its due time, p99", 1000 * np.percentile(late, 99), 5, "ms")
    return delays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robot", default="nao", choices=SENTENCES)
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    with (
        running_stack("--robot", options.robot, "--console", "--headless", "--microphone", "off") as stack,
        contextlib.closing(Client()) as client,
        sync_playwright() as driver,
    ):
        root, bench, few = (
            psutil.Process(stack.process.pid),
            Bench(client, options.robot),
            options.rounds // 3,
        )
        console = next(node for node in root.children() if "console" in node.cmdline())
        measure("No page", bench, console, few, lambda _: bench.call_stop())
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        began = time.monotonic()
        page = open_page(browser)
        report("First page shows the robot and examples", time.monotonic() - began, 3, "s")
        delays = measure("Page open", bench, console, options.rounds, lambda n: press_stop(page, n % 2))
        report("  Stop button or Escape to hold, p95", p95(delays), 100, "ms")
        report("  Stop button or Escape to hold, longest", 1000 * max(delays), 100, "ms")
        memory = [one.memory_full_info().pss / 1e6 for one in (console, root, *root.children(recursive=True))]
        report("  Memory of the console (PSS)", memory[0], 250, "MB")
        report("  Memory of the whole stack (PSS)", sum(memory[1:]), 1000, "MB")
        debugger = page.context.new_cdp_session(page)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        delays = measure("Page frozen", bench, console, few, lambda _: bench.call_stop())
        report("  Stop service to hold, p95", p95(delays), 40, "ms")
        browser.close()
        measure("Page closed", bench, console, few, lambda _: bench.call_stop())
        print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profiles:
        os.environ["XDG_DATA_HOME"] = profiles
        main()
