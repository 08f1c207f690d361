"""Plays the page of `trace --rig` in Chromium, through ChromeDriver.

usage: browser.py POSEWIRE [SCREENSHOT]
"""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

PROGRAM = sys.argv[1]
HERE = Path(__file__).parent
TRAFFIC = HERE / "data/traffic"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
QUIET = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1000,1300"]


class Browser:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/session"
        options = {"binary": shutil.which("chromium"),
                   "args": QUIET + (["--no-sandbox"] if os.geteuid() == 0 else [])}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self.url += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return json.load(direct.open(request, timeout=60))["value"]

    def find(self, selector):
        return self.call("/element", {"using": "css selector", "value": selector})

    def on(self, selector, path, body=None):
        return self.call(f"/element/{self.find(selector)[ELEMENT]}/{path}", body)

    def figures(self):
        return [self.on(name, "attribute/d") for name in ("#reference", "#yours")]


def open_page(browser, folder, capture, *mutant):
    page = folder / "page.html"
    subprocess.run([PROGRAM, "trace", TRAFFIC / f"{capture}.pcap", "--html", page,
                    "--registry", TRAFFIC / f"{capture}.registry.txt",
                    "--rig", HERE / "../tools/motion/wave.bvh", "--record", folder / "difference",
                    "--", PROGRAM, "serve", *mutant], stdout=subprocess.DEVNULL)
    browser.call("/url", {"url": page.as_uri()})


def check(browser, folder):
    open_page(browser, folder, "session", "--mutant", "wxyz-order")
    reference, yours = browser.figures()
    assert reference.count("L") == yours.count("L") > 16 and reference != yours, "it folds"
    browser.on("#player input", "value", {"text": "\ue010"})  # End
    last = browser.on("output", "text")
    assert browser.figures()[0] != reference, "the slider moves the figure"
    browser.on("#marks .difference", "click", {})
    packet = re.match(r"packet \d+", browser.on("#marks .difference", "text")).group()
    assert browser.on("output", "text").endswith(packet) and not last.endswith(packet)
    assert browser.figures()[0] == reference, "a mark leads to its pose"

    browser.on("#play", "click", {})
    deadline = time.monotonic() + 20
    while browser.figures()[0] == reference:
        assert time.monotonic() < deadline, "it plays"
    browser.on("#play", "click", {})
    paused = browser.figures()
    drag = [{"type": "pointerMove", "origin": browser.find("#player svg"), "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": "pointer", "x": 60, "y": 0},
            {"type": "pointerUp", "button": 0}]
    browser.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": drag}]})
    assert browser.figures() != paused, "a drag turns it"
    if len(sys.argv) > 2:
        Path(sys.argv[2]).write_bytes(base64.b64decode(browser.call("/screenshot")))

    open_page(browser, folder, "engine-faults")
    reference, yours = browser.figures()
    assert reference == yours, "a right receiver lies on the reference"
    assert browser.on("#ticks .refusal", "displayed") and browser.on("#ticks .jump", "displayed")
    loaded = {"script": "return performance.getEntriesByType('resource').length", "args": []}
    assert browser.call("/execute/sync", loaded) == 0
    assert browser.call("/se/log", {"type": "browser"}) == [], "the console is empty"


if __name__ == "__main__":
    driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
    try:
        started = next(line for line in driver.stdout if "successfully" in line)
        chromium = Browser(re.search(r"port (\d+)", started).group(1))
        try:
            with tempfile.TemporaryDirectory() as scratch:
                check(chromium, Path(scratch))
        finally:
            chromium.call("", method="DELETE")
    finally:
        driver.terminate()
    print("the page plays in Chromium")
