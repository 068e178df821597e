"""A study that was begun with an earlier release rebuilds, resumes, finishes and exports.

`midway-1.sql` is a database that e1a04e0 wrote. `site-1.json` is its `study.json`, less the
stimuli, which the database also holds. `midway-e36275b.sql` is a database that e36275b wrote, which
tests/collection/browser/test_upgrade.py also continues in a browser.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
import yaml
from snakemake.utils import update_config
from typer.testing import CliRunner

from fitlimits import InputError
from fitlimits.cli.app import app
from fitlimits.collection.routes import create_app
from fitlimits.collection.site import read_study
from fitlimits.collection.store import Store
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.studies.stimuli.simulation import EXPERIMENTS

HERE = Path(__file__).parent
EARLIER = {  # each simulated participant's token, id and answers
    "a": ("simulated-1", [0.5, -1, 0.25]),
    "b": ("Ab12", [1.5]),
    "c": ("ab12", [-1.5, 0]),
    "d": ("simulated-José", [1, 1, -1]),
    "e": ("simulated-5", [[2, 0, 1, 6, 5, 4, 3], [6, 5, 4, 3, 2, 1, 0]]),
}
CLOSING = {"plausible": "yes", "why": "Très lisse", "unclear": ""}


def rebuilt(released="config-1.yaml", **changes):
    """Return the study that today's code builds from a released config, or from the default."""
    config = yaml.safe_load((WORKFLOW / "config.yaml").read_bytes())
    if released:
        update_config(config, yaml.safe_load((HERE / released).read_bytes()) | changes)
    settings = resolve(config)
    stimuli = {
        name: make(settings["stimuli"][name], settings["seed"])
        for name, make in EXPERIMENTS.items()
    }
    return json.loads(json.dumps(settings["experiment"] | {"stimuli": stimuli}))


def as_released(database):
    with closing(sqlite3.connect(database)) as connection:
        (stimuli,) = connection.execute("SELECT stimuli FROM study").fetchone()
    study = json.loads((HERE / "site-1.json").read_bytes()) | {"stimuli": json.loads(stimuli)}
    (database.parent / "study.json").write_text(json.dumps(study))
    return read_study(database.parent)


def visit(server, token):
    client = server.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token * 32}"
    return client


@pytest.fixture
def database(tmp_path):
    (tmp_path / "index.html").write_text('<script type="module" src="main.js"></script>')
    (tmp_path / "main.js").write_text("// An earlier site had several files.")
    with closing(sqlite3.connect(tmp_path / "responses.sqlite")) as connection:
        connection.executescript((HERE / "midway-1.sql").read_text(encoding="utf-8"))
    return tmp_path / "responses.sqlite"


@pytest.mark.slow
@pytest.mark.parametrize("site", ["rebuilt", "as released"])
def test_the_study_resumes_finishes_and_exports(site, database, tmp_path):
    study = rebuilt() if site == "rebuilt" else as_released(database)
    with closing(Store(database, study["stimuli"])) as store:
        store._database.execute("PRAGMA synchronous = OFF")  # 660 flushes would take seconds
        server = create_app(tmp_path, study, store)
        assert "judge patterns" in visit(server, "f").get("/api/study").json["consent"]
        with visit(server, "f").get("/main.js") as script:
            assert script.status_code == 200
            assert "default-src 'self';" in script.headers["Content-Security-Policy"]
        for token, (_, earlier) in EARLIER.items():
            client = visit(server, token)
            state = client.get("/api/participant").json
            assert (state["answers"], state["completion_code"]) == (earlier, None)
            values = [0.125] * sum(len(task["x"]) for task in state["tasks"])
            if state["tasks"][0]["kind"] == "ranking":
                values = [list(range(7))] * 4 + [CLOSING]
            for step in range(len(earlier), len(values)):
                body = {"step": step, "value": values[step], "response_time": 1}
                reply = client.post("/api/answers", json=body)
                assert reply.status_code == 200
            assert reply.json["completion_code"]

    options = ["--database", str(database), "--output", str(tmp_path)]
    assert CliRunner().invoke(app, ["experiment", "export", *options]).exit_code == 0
    people = pd.read_csv(tmp_path / "participants.csv")
    assert list(people["participant"]) == [name for name, _ in EARLIER.values()]
    assert list(people["answers"]) == [198, 198, 198, 73, 5]
    assert people["finished"].all()
    drawn = pd.read_csv(tmp_path / "drawings.csv").query("not given").groupby("participant")["y"]
    for name, earlier in (EARLIER[token] for token in "abcd"):
        assert list(drawn.get_group(name))[: len(earlier) + 1] == [*earlier, 0.125]
    assert list(pd.read_csv(tmp_path / "ranks.csv")["shown_at"])[:7] == [3, 1, 2, 7, 6, 5, 4]
    assert list(pd.read_csv(tmp_path / "closing.csv")["why"]) == ["Très lisse"]


def test_a_study_of_e36275b_resumes_on_todays_default_stimuli(tmp_path):
    (tmp_path / "index.html").write_text("<!doctype html>")
    with closing(sqlite3.connect(tmp_path / "db")) as connection:
        connection.executescript((HERE / "midway-e36275b.sql").read_text(encoding="utf-8"))
    storage, study = json.loads((HERE / "storage-e36275b.json").read_bytes()), rebuilt(None)
    earlier = {
        "progressive/simulated-Strauß": [1.75, 1.75],
        "occam/simulated-2": [[0, 2, 1, 3, 4, 5, 6]],
    }
    with closing(Store(tmp_path / "db", study["stimuli"])) as store:
        client = create_app(tmp_path, study, store).test_client()
        for key, answers in earlier.items():
            client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {storage[f'fitlimits/{key}']}"
            assert client.get("/api/participant").json["answers"] == answers
            body = {"step": len(answers), "value": answers[0], "response_time": 1}
            assert client.post("/api/answers", json=body).status_code == 200
            assert client.get("/api/participant").json["answers"] == [*answers, answers[0]]


def test_another_processors_rounding_is_accepted_and_never_shown(database, tmp_path):
    study = as_released(database)
    task = study["stimuli"]["occam"]["sets"][0][0]
    first = task["given_y"][0]
    task["given_y"][0] += 0.0001
    task["curves"][3]["y"][100] -= 0.0001
    task["curves"][2]["log_likelihood"] += 0.0011
    with closing(Store(database, study["stimuli"])) as store:
        state = visit(create_app(tmp_path, study, store), "e").get("/api/participant").json
    assert state["tasks"][0]["given_y"][0] == first


@pytest.mark.parametrize(
    "changes",
    [
        {"seed": 2},
        {"stimuli": {"occam": {"noise_sd": 0.21}}},
        {"stimuli": {"progressive": {"relationships": 5}}},
        {"stimuli": {"unconventional": {"step": {"period": 22}}}},
    ],
    ids=str,
)
def test_other_stimuli_are_refused(changes, database):
    with pytest.raises(InputError, match="other stimuli"):
        Store(database, rebuilt(**changes)["stimuli"])
