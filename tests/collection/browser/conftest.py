"""One built site and one server for all of these tests, in which each takes ids of its own."""

import shutil
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from fitlimits.collection.site import build_site
from fitlimits.studies.stimuli.simulation import progressive

_TOUCH = {"has_touch": True, "is_mobile": True}
DEVICES = {  # what is left of each screen beside the browser's own bars
    "laptop": {"viewport": {"width": 1280, "height": 600}},
    "short": {"viewport": {"width": 375, "height": 553}, **_TOUCH},
    "sideways": {"viewport": {"width": 750, "height": 300}, **_TOUCH},
}
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    """Chromium's headless shell, if it is there, opens a page in a fraction of the time."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def site(study, settings, tmp_path_factory):
    shorter = {"relationships": 2, "judgments": 4}
    short = progressive(settings["stimuli"]["progressive"] | shorter, 1)
    folder = tmp_path_factory.mktemp("site")
    texts = settings["experiment"] | {"consent": "Do you <b>agree</b>?", "completion_code": "C0DE"}
    (folder / "public").mkdir()
    stimuli = list((study["stimuli"] | {"progressive": short}).values())
    build_site(stimuli, texts, folder / "public/index.html", folder / "study.json")
    return folder


@pytest.fixture(scope="session")
def server(serving, site, tmp_path_factory):
    with serving(site, tmp_path_factory.mktemp("responses") / "responses.sqlite") as running:
        yield running


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/study/api/"):
            self.server.flowing.wait()
        if not self.path.startswith("/study/"):
            self.reply(200, "Another site", {"Content-Type": "text/html"})
        elif self.server.refusal and self.path.startswith("/study/api/"):
            self.reply(*self.server.refusal, {"Content-Type": "application/json"})
        else:
            behind = HTTPConnection("127.0.0.1", int(self.server.behind.port))
            behind.request(self.command, self.path.removeprefix("/study"), body, self.headers)
            with behind.getresponse() as reply:
                self.reply(reply.status, reply.read().decode(), reply.headers)
            behind.close()

    do_POST = do_GET

    def reply(self, status, text, headers):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture
def proxy(server):
    """A reverse proxy on this machine that serves the study under /study.

    With a `refusal`, a status and a body, it answers the API's requests itself. While `flowing`
    is clear, it holds them.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        relay.behind, relay.refusal = server, None
        relay.flowing = threading.Event()
        relay.flowing.set()
        relay.origin = f"http://127.0.0.1:{relay.server_port}"
        relay.address = f"{relay.origin}/study"
        threading.Thread(target=relay.serve_forever, args=[0.05]).start()
        yield relay
        relay.flowing.set()
        relay.shutdown()


@pytest.fixture
def visit(browser, server):
    """Open a path in a new browser. Afterwards, check for errors and for fetches from elsewhere."""
    contexts, requests, errors = [], [], []

    def open_page(path, device="laptop", at=server):
        contexts.append(browser.new_context(**DEVICES[device], ignore_https_errors=True))
        contexts[-1].on("request", lambda request: requests.append(request.url))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].add_init_script("delete AbortSignal.timeout")  # as in Safari before 16
        page = contexts[-1].new_page()
        page.goto(f"{at.address}{path}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
    here = "http://127.0.0.1:", "https://127.0.0.1:", "data:"
    assert [url for url in requests if not url.startswith(here)] == []


def press_at_once(page, name):
    """Submit a screen that is not under test, without its pause against double clicks."""
    page.get_by_role("button", name=name).evaluate("(button) => button.form.requestSubmit(button)")


@pytest.fixture(scope="session")
def submit():
    return press_at_once


@pytest.fixture
def begin(visit):
    """Open an experiment, and get to its first task."""

    def open_task(experiment, participant, **options):
        page = visit(f"/?experiment={experiment}&participant={participant}", **options)
        press_at_once(page, "I agree")
        press_at_once(page, "Start")
        expect(page.get_by_role("button", name="Submit")).to_be_visible()
        return page

    return open_task


@pytest.fixture(scope="session")
def reload():
    def as_the_same_person(page):
        page.reload()
        press_at_once(page, "Yes, continue")
        expect(page.locator("main form")).to_be_visible()

    return as_the_same_person


@pytest.fixture(scope="session")
def spot():
    def on_the_line(page, judgment, share):
        """Wait for a judgment, and return the spot on the blue line at this share of its height."""
        expect(page.get_by_text(f"Judgment {judgment} out of")).to_be_visible()
        box, line = page.locator(".canvas").bounding_box(), page.locator(".guide").bounding_box()
        return line["x"] + line["width"] / 2, box["y"] + box["height"] * (1 - share) / 2

    return on_the_line
