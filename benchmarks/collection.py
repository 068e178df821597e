"""Let 100 simulated participants answer at once, without pause, on loopback.

Each sends every tenth answer twice, as after a lost reply. The baseline gets the same requests. It
is the least that a durable server can do: Flask on Waitress, which commits each request's body to
SQLite with the same flushes, and checks nothing.

Exits with 1 if a judgment is lost, doubled or changed, or if the server takes more than twice the
baseline's CPU time.
"""

import json
import logging
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import flask
import numpy as np
import psutil
import waitress
from measure import FITLIMITS, cost

from fitlimits.collection.export import export_tables

PEOPLE, JUDGMENTS = 100, 198  # the progressive experiment has six patterns of 33 judgments
MAX_RATIO = 2


def judgments(person: int) -> list[float]:
    return np.random.default_rng(person).uniform(-1, 1, JUDGMENTS).tolist()


def take_part(port: int, person: int) -> list[float]:
    """Join and answer every step. Return how many seconds each request took."""
    requests = [("participant", {"experiment": "progressive", "participant": f"sim{person}"})]
    for step, value in enumerate(judgments(person)):
        answer = {"step": step, "value": value, "response_time": 1}
        requests += [("answers", answer)] * (1 if step % 10 else 2)
    headers, waits = {"Authorization": f"Bearer {person:032x}"}, []
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for route, body in requests:
            start = time.perf_counter()
            connection.request("POST", f"/api/{route}", json.dumps(body).encode(), headers)
            reply = json.load(connection.getresponse())
            waits.append(time.perf_counter() - start)
            assert "error" not in reply, reply
    return waits


def serve_baseline() -> None:
    app, lock = flask.Flask(__name__), threading.Lock()
    database = sqlite3.connect("baseline.sqlite", isolation_level=None, check_same_thread=False)
    database.executescript(
        "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; CREATE TABLE requests (body)"
    )

    @app.post("/api/<route>")
    def store(route: str) -> dict:
        with lock:
            database.execute("INSERT INTO requests VALUES (?)", (flask.request.get_data(),))
        return {}

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(app, host="127.0.0.1", port=0, connection_limit=2 * PEOPLE)
    print(f"http://127.0.0.1:{server.effective_port}/?", file=sys.stderr)
    server.run()


def crowd(name: str, command: list[str], folder: str) -> float:
    """Send everyone to a server and then kill it. Return the CPU seconds that it spent on them."""
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().partition("/?")[0].rpartition(":")[2])
            times = psutil.Process(server.pid).cpu_times
            start, cpu_before = time.perf_counter(), times().user + times().system
            with ThreadPoolExecutor(PEOPLE) as pool:
                waits = np.array(list(pool.map(partial(take_part, port), range(PEOPLE))))
            seconds, cpu = time.perf_counter() - start, times().user + times().system - cpu_before
        finally:
            server.kill()  # what was acknowledged must survive this
    median, longest = np.quantile(waits, [0.5, 0.99])
    print(
        f"{name:10}{1000 * cpu / waits.size:5.2f} CPU ms a request, {waits.size / seconds:4.0f} a "
        f"second; wait: median {median:.2f} s, 99th percentile {longest:.2f} s",
        flush=True,
    )
    return cpu


def main(folder: str) -> bool:
    cost(*FITLIMITS, "experiment", "build", cwd=folder)
    ours = crowd("fitlimits", [*FITLIMITS, "experiment", "serve", "--port", "0"], folder)
    baseline = crowd("baseline", [sys.executable, __file__, "--baseline"], folder)
    print(f"CPU time: {ours / baseline:.2f} times the baseline's, of at most {MAX_RATIO}")

    drawn = export_tables(Path(folder, "responses.sqlite"))["drawings"].query("not given")
    stored = drawn.groupby("participant")["y"].apply(list)
    wrong = sum(stored.get(f"sim{person}") != judgments(person) for person in range(PEOPLE))
    print(f"{len(drawn)} judgments; participants with one lost, doubled or changed: {wrong}")
    return not wrong and ours <= MAX_RATIO * baseline


if __name__ == "__main__":
    if sys.argv[1:] == ["--baseline"]:
        serve_baseline()
    else:
        with TemporaryDirectory() as scratch:
            sys.exit(not main(scratch))
