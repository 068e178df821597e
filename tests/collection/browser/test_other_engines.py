"""Whole sessions in Debian's Firefox and WebKitGTK, which Playwright cannot drive."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import numpy as np
import pytest

pytestmark = pytest.mark.slow

ENTER, LEFT, UP, RIGHT = "\ue007", "\ue012", "\ue013", "\ue014"  # WebDriver's codes for keys
ROUTES = {
    "SetTimeouts": "timeouts",
    "Navigate": "url",
    "Refresh": "refresh",
    "Back": "back",
    "FindElement": "element",
    "ElementClick": "element/{id}/click",
    "PerformActions": "actions",
}
# Any free port, and no other host.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


class Driver:
    """What a person does, as WebDriver commands. A subclass carries them with `send`."""

    def find(self, tag, text=""):
        """Wait for an enabled element that holds the text."""
        path = f"//*[local-name()='{tag}'][contains(., '{text}')][not(@disabled)]"
        path += "[not(ancestor::*[@hidden or @inert])]"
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


class Firefox(Driver):
    """Marionette is Firefox's own protocol: a length, a colon and JSON."""

    def __init__(self, stream):
        self.stream = stream
        self.receive()  # the greeting
        self.send("NewSession")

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


class WebKit(Driver):
    """WebKitWebDriver speaks the W3C's protocol over HTTP."""

    def __init__(self, port):
        self.port = port
        self.session = self.post("/session", capabilities={})["sessionId"]

    def post(self, path, **body):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("POST", path, json.dumps(body))
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, (path, body, value)
        return value

    def send(self, command, **parameters):
        route = ROUTES[command].format(**parameters)
        return self.post(f"/session/{self.session}/{route}", **parameters)


@contextmanager
def running(*command, **options):
    """Run a program in a process group of its own, and end that group afterwards."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def once_ready(process, attempt):
    """Return what `attempt` gives, as soon as the process has started."""
    deadline = time.monotonic() + 120
    while True:
        with suppress(FileNotFoundError, ConnectionRefusedError, ValueError):
            return attempt()
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def webkit(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    command = ["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    with running(*screen, stdout=subprocess.PIPE, text=True) as display:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(tmp_path),
            "LANG": "C.UTF-8",
            "DISPLAY": f":{display.stdout.readline().strip()}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no graphics card
        }
        with running(*command, env=environment) as process:
            yield once_ready(process, lambda: WebKit(port))


@pytest.fixture
def firefox(tmp_path):
    lines = [f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in PREFERENCES.items()]
    (tmp_path / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with running(*command) as process:
        port = once_ready(process, lambda: int((tmp_path / "MarionetteActivePort").read_text()))
        with socket.create_connection(("127.0.0.1", port), 120) as link:
            yield Firefox(link.makefile("rwb"))


@pytest.mark.parametrize(
    "engine",
    [
        pytest.param("firefox", marks=pytest.mark.firefox),
        pytest.param("webkit", marks=pytest.mark.webkit),
    ],
)
def test_one_person_ranks_and_then_draws(engine, server, request):
    person, name = request.getfixturevalue(engine), f"Zoë-{engine}"
    person.send("SetTimeouts", implicit=30_000)
    person.send("Navigate", url=f"{server.address}/occam")
    person.click("input")
    person.type(name + ENTER)
    person.click("button", "I agree")
    person.click("button", "Start")
    for number in range(1, 5):
        person.find("h1", f"Set {number} of 4")
        if number == 1:
            person.drag(person.find("li", "Curve D"), person.find("figure"))
            person.drag(person.find("li", "Curve B"), person.find("li", "Curve D"), x=-60)
        elif number == 2:
            person.click("button", "Curve C")
            person.type(LEFT * 2)
            person.send("Refresh")
            person.click("button", "Yes, continue")
        elif number == 3:
            person.click("button", "Curve A")
            person.click("button", "Less likely")
            person.type(LEFT + RIGHT * 2)
        person.click("button", "Submit order")
    person.click("button", "Yes, submit it")
    person.click("label", "Yes")
    person.click("textarea")
    person.type("Très lisse")
    person.click("button", "Finish")
    person.find("code", "C0DE")
    orders = server.export("ranks", name).query("rank <= 3")["shown_at"]
    assert list(orders) == [2, 4, 1, 3, 1, 2, 2, 3, 1, 1, 2, 3]
    assert list(server.export("closing", name)["why"]) == ["Très lisse"]

    person.send(
        "Navigate", url=f"{server.address}/?experiment=progressive&participant={name.lower()}"
    )
    person.click("button", "I agree")
    person.click("button", "Start")
    for step in range(8):
        person.find("span", f"Judgment {step % 4 + 1} out of 4")
        if step % 4:
            person.type(UP * 2 + ENTER)
        else:
            person.click("svg")  # in its middle, which is a height of 0
            person.click("button", "Submit point")
    person.find("code", "C0DE")
    person.send("Navigate", url=f"{server.address}/elsewhere")
    person.send("Back")  # these browsers restore the page as it was left
    person.find("h1", f"Are you {name}?")
    drawn = server.export("drawings", name).query("not given")
    np.testing.assert_allclose(drawn["y"], [0, 0.07, 0.14, 0.21] * 2, atol=0.03)
