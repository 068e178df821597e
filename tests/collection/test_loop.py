"""Simulated participants, through the routes, the database and the export, to the findings."""

import json
from contextlib import closing

import numpy as np
import pytest
from typer.testing import CliRunner

from fitlimits.cli.app import app
from fitlimits.collection.routes import create_app
from fitlimits.collection.store import Store
from fitlimits.gp import GaussianProcess
from fitlimits.studies.stimuli.simulation import progressive


@pytest.fixture(scope="module")
def study(study, settings):
    one_task = {"relationships": 1, "judgments": 15, "sets": [{"kernel": "rbf", "lengthscale": 6}]}
    short = progressive(settings["stimuli"]["progressive"] | one_task, 1)
    return study | {"stimuli": study["stimuli"] | {"progressive": short}}


def command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.fixture
def client(site, study, tmp_path):
    with closing(Store(tmp_path / "db", study["stimuli"])) as store:
        store._database.execute("PRAGMA synchronous = OFF")  # 1000 flushes would take seconds
        yield create_app(site / "public", study, store).test_client()


@pytest.mark.slow
def test_simulated_peoples_kernel_and_taste_are_recovered(client, tmp_path):
    rng = np.random.default_rng(0)

    def post(token, route, **body):
        headers = {"Authorization": f"Bearer {token:032x}"}
        reply = client.post(f"/api/{route}", json=body, headers=headers)
        assert reply.status_code == 200
        return reply.json

    def answer(token, values):
        for step, value in enumerate(values):
            post(token, "answers", step=step, value=value, response_time=1)

    for person in range(60):  # they draw as if the lengthscale were 3, not the stimulus's 6
        (task,) = post(person, "participant", experiment="progressive", participant=f"s{person}")[
            "tasks"
        ]
        mean, spread = GaussianProcess(3, 0.7, 0.05).predict(
            task["given_x"], task["given_y"], task["x"]
        )
        curve = rng.multivariate_normal(mean, spread + 0.05**2 * np.eye(15))
        answer(person, curve.clip(-task["height"], task["height"]).tolist())
    for person in range(60, 70):  # they put the least bent curve first
        tasks = post(person, "participant", experiment="occam", participant=f"s{person}")["tasks"]
        answer(person, [np.argsort((np.diff(t["curves"], 2) ** 2).sum(1)).tolist() for t in tasks])
        last = {"plausible": "yes", "why": "=1+1", "unclear": ""}
        assert post(person, "answers", step=4, value=last, response_time=1)["completion_code"]

    command("experiment", "export", "--database", tmp_path / "db", "--output", tmp_path)
    (learned,) = json.loads(
        command(
            "kernel", tmp_path / "drawings.csv", "--json", "--min-time", "0.5", "--kernel", "rbf"
        )
    )
    assert (learned["participants"], learned["points"]) == (60, 900)
    assert learned["kernels"]["rbf"]["lengthscale"] == pytest.approx(3, rel=0.1)
    (ranked,) = json.loads(command("ranks", tmp_path / "ranks.csv", "--json"))
    assert ranked["preference"] == "smoother"
    assert ranked["curves"]["ml_exp(-2.5)"]["mean_rank"] == 7
    assert ranked["curves"]["ml"]["ml_rank"] == 1
    assert "'=1+1" in (tmp_path / "closing.csv").read_text()
