"""A whole session in a stock Firefox, which Playwright cannot drive."""

import json
import socket
import subprocess
import time
from contextlib import suppress

import numpy as np
import pytest

pytestmark = pytest.mark.firefox

ENTER, LEFT, UP = "\ue007", "\ue012", "\ue013"  # WebDriver's codes for keys
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}  # any port; no other host


class Firefox:
    """WebDriver commands over Marionette, Firefox's own protocol: a length, a colon and JSON."""

    def __init__(self, stream):
        self.stream = stream
        self.receive()  # the greeting
        self.send("NewSession")
        self.send("SetTimeouts", implicit=30_000)

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, (command, parameters, error["message"])
        return (result or {}).get("value")

    def find(self, tag, text=""):
        """Wait for an enabled element that holds the text."""
        path = f"//*[local-name()='{tag}'][contains(., '{text}')][not(@disabled)]"
        return self.send("FindElement", using="xpath", value=path)

    def click(self, tag, text=""):
        self.send("ElementClick", id=next(iter(self.find(tag, text).values())))

    def type(self, text):
        actions = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def drag(self, start, end, x=0, y=0):
        """Press in the middle of one element, and let go this far from the middle of another."""
        actions = [
            {"type": "pointerMove", "origin": start, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "origin": end, "x": x, "y": y, "duration": 300},
            {"type": "pause", "duration": 300},
            {"type": "pointerUp", "button": 0},
        ]
        self.send(
            "PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}]
        )


@pytest.fixture
def firefox(tmp_path):
    lines = [f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in PREFERENCES.items()]
    (tmp_path / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command) as process:
        try:
            port, deadline = None, time.monotonic() + 120
            while not port:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
                with suppress(FileNotFoundError, ValueError):
                    port = int((tmp_path / "MarionetteActivePort").read_text())
            with socket.create_connection(("127.0.0.1", port), 120) as link:
                yield Firefox(link.makefile("rwb"))
        finally:
            process.terminate()


def test_one_person_ranks_and_then_draws(firefox, server):
    firefox.send("Navigate", url=f"{server.address}/occam")
    firefox.click("input")
    firefox.type(f"Zoë{ENTER}")
    firefox.click("button", "I agree")
    firefox.click("button", "Start")
    for number in range(1, 5):
        firefox.find("h1", f"Set {number} of 4")
        if number == 1:
            firefox.drag(firefox.find("li", "Curve B"), firefox.find("li", "Curve A"), x=-60)
        elif number == 2:
            firefox.click("button", "Curve C")
            firefox.type(LEFT * 2)
            firefox.send("Refresh")
        elif number == 3:
            firefox.click("button", "Curve A")
            firefox.click("button", "Less likely")
        firefox.click("button", "Submit order")
    firefox.click("button", "Yes, submit it")
    firefox.click("label", "Yes")
    firefox.click("textarea")
    firefox.type("Très lisse")
    firefox.click("button", "Finish")
    firefox.find("code", "C0DE")
    assert list(server.export("ranks", "Zoë").query("rank == 1")["shown_at"]) == [2, 3, 2, 1]
    assert list(server.export("closing", "Zoë")["why"]) == ["Très lisse"]

    firefox.send("Navigate", url=f"{server.address}/?experiment=progressive&participant=zoë")
    firefox.click("button", "I agree")
    firefox.click("button", "Start")
    for step in range(8):
        firefox.find("span", f"Judgment {step % 4 + 1} out of 4")
        if step % 4:
            firefox.type(UP * 2 + ENTER)
        else:
            firefox.click("svg")  # in its middle, which is a height of 0
            firefox.click("button", "Submit point")
    firefox.find("code", "C0DE")
    drawn = server.export("drawings", "Zoë").query("not given")
    np.testing.assert_allclose(drawn["y"], [0, 0.07, 0.14, 0.21] * 2, atol=0.03)
