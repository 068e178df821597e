"""Let 100 simulated participants answer at once, without pause, on loopback.

Each sends every tenth answer twice, as after a lost reply. The peer is one participant alone.
Exits with 1 if a judgment is lost or doubled, or if the crowd more than halves the throughput.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measure import FITLIMITS, cost

from fitlimits.collection.export import export_tables

PEOPLE = 100


def take_part(port: int, person: int) -> tuple[list[float], list[float]]:
    """Return the judgments sent, and how long each request took."""
    connection, waits = HTTPConnection("127.0.0.1", port), []

    def post(route: str, **body: object) -> dict:
        start, headers = time.perf_counter(), {"Authorization": f"Bearer {person:032x}"}
        connection.request("POST", f"/api/{route}", json.dumps(body).encode(), headers)
        reply = json.load(connection.getresponse())
        waits.append(time.perf_counter() - start)
        assert "error" not in reply, reply
        return reply

    tasks = post("participant", experiment="progressive", participant=f"sim{person}")["tasks"]
    values = np.random.default_rng(person).uniform(-1, 1, sum(len(t["x"]) for t in tasks)).tolist()
    for step, value in enumerate(values):
        for _ in range(1 if step % 10 else 2):
            post("answers", step=step, value=value, response_time=1)
    return values, waits


def main(folder: str) -> bool:
    cost(*FITLIMITS, "experiment", "build", cwd=folder)
    command = [*FITLIMITS, "experiment", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().partition("/?")[0].rpartition(":")[2])
            alone = 1 / np.mean(take_part(port, PEOPLE)[1])
            start = time.perf_counter()
            with ThreadPoolExecutor(PEOPLE) as pool:
                sent, waits = zip(*pool.map(partial(take_part, port), range(PEOPLE)), strict=True)
            crowd = np.size(waits) / (time.perf_counter() - start)
        finally:
            server.kill()  # what was acknowledged must survive this
    drawn = export_tables(Path(folder, "responses.sqlite"))["drawings"].query("not given")
    stored = drawn.groupby("participant")["y"].apply(list)
    wrong = sum(stored.get(f"sim{person}") != values for person, values in enumerate(sent))
    print(f"{np.size(sent)} judgments; participants with one lost, doubled or changed: {wrong}")
    print(f"{crowd:.0f} requests a second, {crowd / alone:.2f} times the rate of one participant")
    print(
        "wait: median {:.2f} s, 99th percentile {:.2f} s".format(*np.quantile(waits, [0.5, 0.99]))
    )
    return not wrong and crowd > alone / 2


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(not main(scratch))
