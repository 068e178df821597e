"""`fitlimits experiment serve` as a process, over real connections on loopback."""

import json
import resource
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from fitlimits.collection.site import config_digest

pytestmark = pytest.mark.slow


def connect(server, patience=30):
    connection = HTTPConnection("127.0.0.1", int(server.port), timeout=patience)
    connection.connect()
    return closing(connection)


def join(connection, token, name):
    body = json.dumps({"experiment": "occam", "participant": name})
    connection.request("POST", "/api/participant", body, {"Authorization": f"Bearer {token * 32}"})
    reply = connection.getresponse()
    return reply.status, json.load(reply)


def leave_idle(stack, server, number):
    for _ in range(number):
        stack.enter_context(socket.create_connection(("127.0.0.1", int(server.port))))


def test_idle_connections_leave_files_for_the_database_and_make_room(serving, site, tmp_path):
    signs = "connection limit", "exception"  # the second is logged when the files run out
    with serving(site, tmp_path / "db", open_files=(64, 64)) as server, ExitStack() as staying:
        leave_idle(staying, server, 20)  # these alone fill every place, until they are dropped
        with ExitStack() as leaving:
            leave_idle(leaving, server, 60)
            assert signs[0] in next(
                line for line in server.process.stderr if any(sign in line for sign in signs)
            )
        with connect(server, patience=60) as late:
            assert join(late, "a", "late")[0] == 200


def test_a_low_soft_limit_on_files_is_raised(serving, site, tmp_path):
    limits = 256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with serving(site, tmp_path / "db", open_files=limits) as server, ExitStack() as stack:
        leave_idle(stack, server, 300)
        assert join(stack.enter_context(connect(server)), "a", "p1")[0] == 200
        server.process.terminate()
        assert "connection limit" not in server.process.stderr.read()


def test_a_request_that_is_too_large_gets_the_documented_reply(server):
    with connect(server) as connection:
        status, reply = join(connection, "a", "x" * 40_000)
    assert (status, reply["server"]) == (413, "fitlimits")
    assert "exceeds" in reply["error"]
    with connect(server) as connection:  # a body so large that the server does not wait for it
        connection.request("POST", "/api/check", headers={"Content-Length": "1000000"})
        refusal = connection.getresponse()
        assert (refusal.status, json.load(refusal)["server"]) == (413, "fitlimits")


def test_serving_a_stale_site_warns(serving, site, study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("experiment: {consent: Old}")
    (site / "study.json").write_text(json.dumps(study | {"config_digest": config_digest()}))
    (tmp_path / "config.yaml").write_text("experiment: {consent: New}")
    with serving(site, tmp_path / "db") as server, connect(server) as connection:
        join(connection, "a", "p1")
        server.process.terminate()
        warnings = server.process.stderr.read()
    assert "old consent text" in warnings
    assert "not that of this release" in warnings
