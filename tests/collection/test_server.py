import json
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.request import urlopen

import pytest
from typer.testing import CliRunner

from fitlimits import InputError, read_table
from fitlimits.cli.app import app as command_line
from fitlimits.collection.export import export_tables
from fitlimits.collection.server import create_app
from fitlimits.collection.site import config_digest
from fitlimits.collection.store import Store


@pytest.fixture
def join(site, study, tmp_path):
    with closing(Store(tmp_path / "db", study["stimuli"])) as store:
        app = create_app(site / "public", study, store)

        def client(name, experiment="progressive", token="a"):
            browser = app.test_client()
            browser.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token * 32}"
            body = {"experiment": experiment, "participant": name}
            browser.joined = browser.post("/api/participant", json=body)
            browser.answer = lambda step, value, time=1: browser.post(
                "/api/answers", json={"step": step, "value": value, "response_time": time}
            )
            return browser

        yield client


def test_answers_come_in_order_once_and_for_good(join, tmp_path):
    person = join("p1")
    sent = [(0, 0.5), (0, 0.5), (0, 0.6), (2, 0.1), (1, -1)]
    assert [person.answer(*one).status_code for one in sent] == [200, 200, 409, 409, 200]
    assert join("p1").joined.json["answers"] == [0.5, -1]
    drawn = export_tables(tmp_path / "db")["drawings"].query("not given")
    assert drawn[["x", "y", "finished"]].to_numpy().tolist() == [[21, 0.5, False], [22, -1, False]]


def test_nobody_reads_or_writes_anothers_answers(join):
    join("p1").answer(0, 0.5)
    impostor = join("p1", token="b")
    assert impostor.joined.status_code == 409
    assert impostor.get("/api/participant").status_code == 401
    assert impostor.answer(1, 0).status_code == 401
    assert join("p2", token="c").joined.json["answers"] == []
    for path in "/study.json", "/../study.json", "/api/export":
        assert impostor.get(path).status_code == 404


def test_browser_learns_no_secret(join, study):
    drawing = join("p1").joined.json
    assert set(drawing["tasks"][0]) == {"kind", "height", "given_x", "given_y", "x", "curves"}
    assert drawing["completion_code"] is None
    true = study["stimuli"]["occam"]["sets"][0][0]["curves"][0]["y"]
    replies = [join(f"r{token}", "occam", token).joined for token in "0123456789"]
    assert len({reply.json["tasks"][0]["curves"].index(true) for reply in replies}) > 1
    assert "true" not in replies[0].text


def test_sets_are_given_in_turn(join):
    first, second, third = (join(f"p{t}", token=t).joined.json["tasks"] for t in "abc")
    assert first == third != second


@pytest.mark.parametrize(
    ("experiment", "step", "value", "time"),
    [
        ("progressive", 0, float("nan"), 1),
        ("progressive", 0, 99, 1),
        ("progressive", 0, True, 1),
        ("progressive", 0, 0, -1),
        ("progressive", -1, 0, 1),
        ("occam", 0, [0] * 7, 1),
        ("occam", 4, {"plausible": "yes", "why": "\ud800", "unclear": ""}, 1),
    ],
)
def test_invalid_answers_are_refused(join, experiment, step, value, time):
    assert join("p1", experiment).answer(step, value, time).status_code == 400


def test_malformed_and_oversized_requests(join):
    person = join("p1")
    assert person.answer(0, "x" * 40_000).status_code == 413
    for body in "", "[1]", "[" * 5000, json.dumps({"step": 0}):
        assert person.post("/api/answers", data=body).status_code == 400
    assert join("=1+1", token="b").joined.status_code == 400


def test_database_keeps_to_its_stimuli_and_version(study, tmp_path):
    Store(tmp_path / "db", study["stimuli"]).close()
    with pytest.raises(InputError, match="other stimuli"):
        Store(tmp_path / "db", {})
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer release"):
        export_tables(tmp_path / "db")
    (tmp_path / "notes").write_text("Not a database. " * 20)
    with pytest.raises(InputError, match="cannot be used"):
        Store(tmp_path / "notes", {})
    assert (tmp_path / "notes").read_text() == "Not a database. " * 20


def test_a_copy_of_the_open_database_is_whole(join, tmp_path):
    join("p1").answer(0, 0.5)
    copy = shutil.copyfile(tmp_path / "db", tmp_path / "copy")
    assert list(export_tables(copy)["drawings"].query("not given")["y"]) == [0.5]


def test_serving_a_stale_site_warns(server, study, tmp_path, monkeypatch):
    def said(config):
        (tmp_path / "config.yaml").write_text(config)
        server.kill()
        server.start()
        urlopen(f"{server.address}/api/study").close()
        server.process.terminate()
        return server.process.stderr.read()

    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("experiment: {consent: Old}")
    (server.site / "study.json").write_text(json.dumps(study | {"config_digest": config_digest()}))
    assert "Warning" not in said("experiment: {consent: Old}\ngp: {max_n: 9}")
    (server.site / "public/main.js").write_text("// As an earlier release wrote it.")
    warnings = said("experiment: {consent: New}")
    assert "old consent text" in warnings
    assert "not those of this release" in warnings


def test_an_export_that_runs_out_of_room_leaves_the_earlier_one(join, tmp_path):
    join("p1").answer(0, 0.5)
    command = [sys.executable, "-m", "fitlimits", "experiment", "export", "--database", "db"]
    subprocess.run(command, cwd=tmp_path, check=True)
    earlier = {path: path.read_bytes() for path in (tmp_path / "responses").iterdir()}
    failed = subprocess.run(
        command,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
    )
    assert failed.returncode == 2
    assert "responses/drawings.csv" in failed.stderr
    assert {path: path.read_bytes() for path in (tmp_path / "responses").iterdir()} == earlier


@pytest.mark.parametrize("name", ["Émile", "José", "007", "a.b@c_d-e", "李雷", "अनिल", "x" * 100])
def test_ids_of_any_script_are_taken(join, name):
    assert join(name).joined.json["participant"] == name


@pytest.mark.parametrize("name", ["", "two words", "-1", "@a", "a\n", "a\u202e", "x" * 101, 7])
def test_a_bad_id_is_refused_by_the_check_too(join, name):
    person = join(name)
    checked = person.post("/api/check", json={"experiment": "occam", "participant": name})
    assert (person.joined.status_code, checked.status_code) == (400, 400)


@pytest.mark.parametrize(("first", "second"), [("Ab12", "ab12"), ("Émile", "e\u0301MILE")])
def test_two_spellings_are_one_person(join, first, second, tmp_path):
    join(first).answer(0, 0.5)
    assert join(second).joined.json["answers"] == [0.5]
    stranger = join(second, token="b")
    assert stranger.joined.status_code == 409
    for experiment, status in ("progressive", 409), ("occam", 200):
        body = {"experiment": experiment, "participant": second}
        assert stranger.post("/api/check", json=body).status_code == status
    join(second, "unconventional", token="c")
    assert list(export_tables(tmp_path / "db")["participants"]["participant"]) == [first, first]


def test_the_completion_link_is_secret_until_the_last_answer(join, study, monkeypatch):
    monkeypatch.setitem(study, "completion_link", "http://127.0.0.1/done?cc=SECRET")
    person = join("p1", "occam")
    earlier = [person.get("/api/study"), person.joined]
    earlier += [person.answer(step, list(range(7))) for step in range(4)]
    assert not any("SECRET" in reply.text for reply in earlier)
    last = person.answer(4, {"plausible": "yes", "why": "", "unclear": ""})
    for reply in last, person.get("/api/participant"):
        assert reply.json["completion_link"] == study["completion_link"]


def test_only_files_with_accents_are_marked_for_excel(join, tmp_path):
    def marked(*flags):
        options = ["--database", str(tmp_path / "db"), "--output", str(tmp_path), *flags]
        assert CliRunner().invoke(command_line, ["experiment", "export", *options]).exit_code == 0
        files = tmp_path.glob("*.csv")
        return {file.stem for file in files if file.read_bytes().startswith(b"\xef\xbb\xbf")}

    person = join("p1", "occam")
    for step in range(4):
        person.answer(step, list(range(7)))
    person.answer(4, {"plausible": "yes", "why": "Très lisse", "unclear": ""})
    assert marked() == {"closing"}
    assert marked("--no-byte-order-mark") == set()
    join("Émile", token="b").answer(0, 0.5)
    assert marked() == {"closing", "drawings", "participants"}
    assert set(read_table(tmp_path / "drawings.csv", ["participant"])["participant"]) == {"Émile"}
