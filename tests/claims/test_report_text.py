"""The whole report under settings unlike the papers': its sentences, links and figures."""

import html
import json
import re
from functools import cache

import pytest
from matplotlib.figure import Figure

from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import PACKAGE
from fitlimits.pipeline.provenance import provenance, software
from fitlimits.pipeline.report import render_report
from fitlimits.studies.catalogue import DEFAULT
from fitlimits.studies.estimators.figures import gp_estimators
from fitlimits.studies.gp.figures import gp_likelihood_profile
from fitlimits.studies.tables import result_tables

pytestmark = pytest.mark.slow
ORACLE = {"runs": 10, "consistencies": [0.75], "models": [{"link": "logistic"}]}
GP = {"datasets": [100], "max_n": 24, "diagnostics": {"sizes": [3], "large_sample": 1000}}
EXTENSIONS = {
    "estimators": {"lengthscales": [4], "sizes": [3, 5], "datasets": 100},
    "dimensions": {"dimensions": [1, 2], "sizes": [5], "datasets": 100},
}
SETTINGS = {
    "one run": ({"runs": 1}, {"datasets": [1], "diagnostics": {"large_sample": 1}}),
    "known sds": ({"passes": 4}, {"known": ["noise_sd", "signal_sd"], "lengthscale": 50}),
    "heavy noise": ({"repeated_stimuli": 10}, {"lengthscale": 3, "noise_sd": 1.4}),
    "another estimator": ({}, {"estimator": "recommended", "sizes": [2, 4, 9]}),
    "a cube": (
        {},
        {
            "inputs": "same_density",
            "dimensions": 2,
            "lengthscales": "separate",
            "sizes": [40],
            "max_n": 40,
        },
    ),
    "only noise": ({}, {"lengthscale": 0.01, "kernel": "matern12"}),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "figures").mkdir()
    for caption in PACKAGE.glob("studies/*/*.rst"):
        Figure(figsize=(1, 1)).savefig(folder / f"figures/{caption.stem}.png")

    @cache
    def made(name):
        oracle, gp = SETTINGS[name]
        config = resolve({"oracle": ORACLE | oracle, "gp": GP | gp, "extensions": EXTENSIONS})
        tables = result_tables(config)
        tables["claims.csv"] = claims_table(DEFAULT, tables.get, config)
        record = provenance(config, software({}), folder, [])
        (folder / "provenance.json").write_text(json.dumps(record))
        return render_report(folder, tables.get, list(DEFAULT)), tables

    return made


def words(page):
    return " ".join(
        html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", "", page, flags=re.S)).split()
    )


@pytest.mark.parametrize("name", SETTINGS)
def test_no_sentence_is_broken_or_speaks_of_another_run(report, name):
    page, _ = report(name)
    prose = words(re.sub(r"<table>.*?</table>", "", page, flags=re.S))
    assert not re.search(r"\b(nan|inf)\b| – |(?<![\d,.])1 (\w+ )?(run|dataset|experiment)s", prose)
    assert not re.search(r"\b50 runs|only −|by −\S+ and|rare fits|three parameters", prose)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))


def test_claims_about_the_papers_fit_are_not_tested_under_another_estimator(report):
    reasons = report("another estimator")[1]["claims.csv"].set_index("id")["reason"]
    assert list(reasons.index[reasons.str.contains("gp.estimator")]) == [
        "G1",
        "G2",
        "G3",
        "G4",
        "G9",
        "G10",
    ]


def test_one_note_gives_each_changed_setting_with_its_value(report):
    (note,) = re.findall(r'<p class="note">(.*?)</p>', report("heavy noise")[0], re.S)
    assert "gp.lengthscale to 3.0, gp.noise_sd to 1.4" in words(note)
    assert "oracle.runs to 10" in words(note)
    assert "gp.signal_sd" not in note


@pytest.mark.parametrize("claim", ["G1", "G2", "G6", "G9", "G10"])
def test_the_numbers_that_a_claim_quotes_are_in_the_tables_that_it_links_to(report, claim):
    page, tables = report("heavy noise")
    row = tables["claims.csv"].set_index("id").loc[claim]
    linked = [re.search(f'id="{name}".*?</figure>', page, re.S) for name in row.evidence.split()]
    cells = re.findall(
        r"\d+\.\d+", " ".join(words(found[0].replace("<", " <")) for found in linked if found)
    )
    quoted = re.findall(r"\d+\.\d\d+", row.measured)
    assert quoted
    for number in quoted:
        half_step = 0.55 * 10 ** -len(number.partition(".")[2])
        assert any(abs(float(cell) - float(number)) <= half_step for cell in cells), number


@pytest.mark.parametrize("name", SETTINGS)
def test_legends_are_clear_of_the_curves_and_the_profile_keeps_its_range(report, name):
    _, tables = report(name)
    truth = (GP | SETTINGS[name][1]).get("lengthscale", 4)
    profile = gp_likelihood_profile(tables["gp/profile.csv"], truth)
    assert profile.axes[0].get_xlim()[1] < 6 * truth
    for figure in profile, gp_estimators(tables["extensions/estimators.csv"]):
        figure.draw_without_rendering()
        (box,) = (legend.get_window_extent() for legend in figure.legends)
        assert 0 <= box.x0 < box.x1 <= figure.bbox.x1
        assert not any(box.overlaps(axes.bbox) for axes in figure.axes)
