"""Today's page takes up the tokens and unfinished answers that an earlier page left behind."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.slow]

RELEASED = Path(__file__).parents[2] / "released"


def test_people_continue_where_they_were(visit, serving, site, study, spot, tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as connection:
        connection.executescript((RELEASED / "midway-e36275b.sql").read_text(encoding="utf-8"))
        (stimuli,) = connection.execute("SELECT stimuli FROM study").fetchone()
    whole = shutil.copytree(site, tmp_path / "site")
    (whole / "study.json").write_text(json.dumps(study | {"stimuli": json.loads(stimuli)}))
    storage = json.loads((RELEASED / "storage-e36275b.json").read_bytes())

    with serving(whole, tmp_path / "db") as server:
        page = visit("/", at=server)
        page.evaluate("(items) => Object.assign(localStorage, items)", storage)
        page.goto(f"{server.address}/?experiment=progressive&participant=simulated-Strauß")
        page.get_by_role("button", name="Yes, continue").click()
        spot(page, 3, 0)
        page.keyboard.press("Enter")  # the point that was placed before the upgrade
        spot(page, 4, 0)
        drawn = server.export("drawings", "simulated-Strauß").query("not given")
        assert list(drawn["y"]) == [1.75] * 3

        page.goto(f"{server.address}/?experiment=occam&participant=simulated-2")
        page.get_by_role("button", name="Yes, continue").click()
        expect(page.get_by_role("heading")).to_have_text("Set 2 of 4")
        assert re.findall(r"Curve (\w)", page.get_by_role("list").text_content()) == [*"ABDCEFG"]
