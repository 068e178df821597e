import json
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from typer.testing import CliRunner

from fitlimits import InputError, read_table
from fitlimits.cli.app import app as command_line
from fitlimits.collection.export import export_tables
from fitlimits.collection.routes import create_app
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


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"why": ""}, "“Briefly, why?” is blank"),
        ({"why": " \n\u00a0\u3000\u200b"}, "“Briefly, why?” is blank"),
        ({"why": "x" * 2001}, "“Briefly, why?” has 2001 characters, and may have 2000"),
        ({"unclear": "The axes\vand more"}, "confuse you?” has a character that cannot be stored"),
        ({"unclear": "The axes\vand more"}, "after “The axes”"),
        ({"why": "\0a"}, "at its start"),
        ({"why": 7}, "is not text"),
        ({"plausible": "maybe"}, "Yes or No"),
    ],
)
def test_a_refused_closing_answer_is_told_what_is_wrong(join, change, said):
    closing = {"plausible": "yes", "why": "Smooth", "unclear": ""} | change
    assert said in join("p1", "occam").answer(4, closing).json["error"]


def test_an_answer_meant_for_another_record_is_not_stored(join):
    person = join("p1", "occam")
    body = {"step": 0, "value": list(range(7)), "response_time": 1}
    for started, status in ("2001-01-01T00:00:00.000Z", 409), (person.joined.json["started"], 200):
        assert person.get("/api/participant").json["answers"] == []
        assert person.post("/api/answers", json=body | {"started": started}).status_code == status


def test_the_page_may_be_cached_and_answers_may_not(join):
    person = join("p1")
    page = person.get("/")
    assert page.headers["Cache-Control"] == "no-cache"
    assert person.get("/", headers={"If-None-Match": page.headers["ETag"]}).status_code == 304
    assert person.get("/api/participant").headers["Cache-Control"] == "no-store"


def test_writes_are_flushed_to_the_drive_itself(study, tmp_path):
    with closing(Store(tmp_path / "db", study["stimuli"])) as store:
        for pragma, value in ("fullfsync", 1), ("synchronous", 3):
            assert store._database.execute(f"PRAGMA {pragma}").fetchone() == (value,)


def test_malformed_requests(join):
    person = join("p1")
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


@pytest.mark.slow
def test_an_export_that_runs_out_of_room_leaves_the_earlier_one(join, tmp_path):
    join("p1").answer(0, 0.5)
    command = [sys.executable, "-m", "fitlimits", "experiment", "export", "--database", "db"]
    options = ["--database", str(tmp_path / "db"), "--output", str(tmp_path / "responses")]
    assert CliRunner().invoke(command_line, ["experiment", "export", *options]).exit_code == 0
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
    last = person.answer(4, {"plausible": "yes", "why": "Smooth", "unclear": ""})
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
