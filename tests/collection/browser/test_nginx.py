"""The study behind nginx on loopback, with the configuration that docs/experiments.md gives."""

import json
import re
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.nginx, pytest.mark.slow]

MANUAL = Path(__file__).parents[3] / "docs/experiments.md"
AROUND = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    {}
}}"""


class Nginx:
    def __init__(self, port, certificate):
        self.port, self.address = port, f"https://127.0.0.1:{port}"
        self.trust = ssl.create_default_context(cafile=certificate)

    def connect(self):
        return closing(HTTPSConnection("127.0.0.1", self.port, context=self.trust, timeout=60))

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def ask(connection, path, token=0, **body):
    headers = {"Authorization": f"Bearer {token:032x}", "Accept-Encoding": "gzip"}
    content = json.dumps(body).encode() if body else None
    connection.request("POST" if body else "GET", path, content, headers)
    reply = connection.getresponse()
    return reply.status, reply.read()


@pytest.fixture
def nginx(server, tmp_path, request):
    """Run the manual's configuration, with this machine's addresses and any given changes."""
    subject = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem"
    arguments = f"req -x509 {subject} {key} -out fullchain.pem".split()
    subprocess.run(["openssl", *arguments], cwd=tmp_path, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (config,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    changes = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": server.address,
        "/etc/letsencrypt/live/study.example.org": str(tmp_path),
    }
    for documented, here in (changes | getattr(request, "param", {})).items():
        assert documented in config
        config = config.replace(documented, here)
    (tmp_path / "nginx.conf").write_text(AROUND.format(config))
    command = ["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command) as process:
        try:
            proxy = Nginx(port, tmp_path / "fullchain.pem")
            while not proxy.is_up():
                assert process.poll() is None
                time.sleep(0.05)
            yield proxy
        finally:
            process.terminate()


def test_a_class_of_fifty_at_one_address_is_never_refused(nginx):
    def arrive_and_answer(person):
        who = {"experiment": "unconventional", "participant": f"pupil{person}"}
        with nginx.connect() as connection:
            replies = [ask(connection, "/"), ask(connection, "/api/study")]
            for route in "check", "participant":
                replies.append(ask(connection, f"/api/{route}", person, **who))
            for step in range(3):
                time.sleep(1)  # the pace of a quick participant
                answer = {"step": step, "value": 0, "response_time": 1}
                replies.append(ask(connection, "/api/answers", person, **answer))
        assert len(replies[0][1]) < 70_000  # the page, compressed
        return {status for status, _ in replies}

    with ThreadPoolExecutor(50) as pool:
        assert set().union(*pool.map(arrive_and_answer, range(50))) == {200}
    with nginx.connect() as connection:
        status, reply = ask(connection, "/api/check", participant="x" * 40_000)
    assert (status, json.loads(reply)["server"]) == (413, "fitlimits")


# How soon the documented limit is reached and recovers depends on the machine's speed. Here it
# counts only requests that carry a cookie, and does not recover, so the test decides when it bites.
SWITCHED = {"$binary_remote_addr": "$cookie_crowd", "rate=50r/s": "rate=1r/m", "=250": "=1"}


@pytest.mark.parametrize("nginx", [SWITCHED], indirect=True, ids=["switched"])
def test_a_session_over_https_takes_one_file_and_outlasts_refusals(nginx, visit, server, spot):
    page, fetched = visit("/elsewhere", at=nginx), []

    def use_up_the_limit():
        page.context.add_cookies([{"name": "crowd", "value": "1", "url": nginx.address}])
        assert 429 in [page.request.get(f"{nginx.address}/api/study").status for _ in range(5)]

    use_up_the_limit()
    page.on("request", lambda request: fetched.append(request.url))
    assert page.goto(f"{nginx.address}/progressive?participant=secure").status == 429
    expect(page.get_by_text("The study is busy")).to_be_visible()
    page.context.clear_cookies()
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Start").click()
    for step in range(8):
        page.mouse.click(*spot(page, step % 4 + 1, 0.5))
        if step == 3:
            use_up_the_limit()
        page.keyboard.press("Enter")
        if step == 3:
            expect(page.get_by_role("alert")).to_contain_text("Your answer is not saved yet")
            page.context.clear_cookies()
    expect(page.get_by_text("C0DE")).to_be_visible()
    assert [url for url in fetched if not re.search("/api/|participant=secure|favicon", url)] == []
    drawn = server.export("drawings", "secure").query("not given")
    assert list(drawn["y"]) == pytest.approx([1.75] * 8, abs=0.03)
