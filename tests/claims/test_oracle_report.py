"""What the oracle's tables, verdicts, text and figures say under settings unlike the paper's."""

import re
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from scipy import stats

from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import PACKAGE
from fitlimits.studies.oracle import figures, report
from fitlimits.studies.oracle.settings import design_of, observer_names
from fitlimits.studies.oracle.theory import prior_table, sampling_range_table
from fitlimits.studies.tables import oracle_tables

ONE = {"runs": 12, "models": [{"link": "logistic"}], "consistencies": [0.75]}
SETTINGS = {
    "paper": {},
    "one run": ONE | {"runs": 1},
    "four passes": ONE | {"passes": 4},
    "reliable": ONE | {"runs": 30, "consistencies": [0.7, 0.99]},
    "few": ONE | {"runs": 200, "repeated_stimuli": 10, "consistencies": [0.65]},
    "lopsided": ONE | {"models": [{"link": "gumbel", "sd_ratio": 2}]},
    "no mode": ONE | {"repeated_stimuli": 2},
}


class Study:
    def __init__(self, name):
        self.config = resolve({"oracle": SETTINGS[name]})
        tables = oracle_tables(self.config)
        self.results, read = {Path(name).stem: tables[name] for name in tables}, tables.__getitem__
        self.claims = claims_table(["oracle"], read, self.config).set_index("id")
        self.numbers = report.numbers(read, self.config)
        self.tables = report.tables(read, self.config)

    def text(self):
        """Return the section's prose, with the tables' captions and the claims' findings."""
        loader = FileSystemLoader(PACKAGE / "studies/oracle")
        template = Environment(loader=loader, undefined=StrictUndefined)
        text = template.get_template("report.html.jinja").render(
            numbers={"oracle": self.numbers},
            config=self.config,
            observers=observer_names(self.config),
            figure=str,
            table=lambda name: self.tables[name].caption,
            claims=lambda *ids: " ".join(self.claims.loc[[*ids], ["reason", "measured"]].stack()),
        )
        return " ".join(text.split())


study = cache(Study)


@pytest.mark.slow
def test_the_recipe_stays_inside_the_bounds_where_the_accurate_integral_does_not():
    paper = study("paper")
    runs = paper.results["runs"]
    assert runs["beta"].between(runs["lower"], runs["upper"]).all()
    over = (runs["beta_exact"] > runs["upper"]).sum()
    assert over > 0
    assert sum(int(row[4]) for row in paper.tables["beta_exact_outside"].rows) == over
    assert list(paper.claims.query("verdict != 'reproduced'").index) == ["O10"]


@pytest.mark.parametrize("name", [name for name in SETTINGS if name != "paper"])
def test_no_sentence_or_figure_is_broken(name):
    own = study(name)
    assert not re.search(r"\b(nan|inf)\b|–|\b1 (run|condition)s|(by|is) −", own.text())
    assert not re.search(r"\b(nan|inf)\b", str(own.tables))
    names, results = observer_names(own.config), own.results
    for figure in (
        figures.oracle_deviance(results["summary"], names),
        figures.oracle_errors(results["long_run"], names),
        figures.oracle_mu(results["mu"], names),
        figures.scenario_figure(results["summary"], [], {"design": design_of(own.config)}),
    ):
        figure.draw_without_rendering()


def test_a_lopsided_observer_is_described_and_lies_within_the_bounds():
    own = study("lopsided")
    assert re.search(r"1\. Gumbel, sd ratio 2</b>: the curve exp.* a yes is 2 times", own.text())
    assert own.claims.verdict["O1"] == "reproduced"


def test_runs_without_a_mode_are_counted_and_enter_no_verdict_on_means():
    own = study("reliable")
    runs = own.results["runs"]
    lacking = runs["beta"].isna()
    assert list(lacking) == list((400 * (1 - runs["consistency"])).round() < 3)
    assert 0 < lacking.sum() < 30
    assert runs["beta_exact"].notna().all()
    assert list(own.results["summary"]["no_mode_share"]) == pytest.approx([0, lacking.sum() / 30])
    assert list(own.results["long_run"]["beta"].isna()) == [False, True]
    assert f"of our {60 - lacking.sum()}, and" in own.claims.measured["O2"]
    assert set(own.claims.verdict[["O3", "O4", "O9"]]) == {"not tested"}
    assert own.claims.verdict["O1"] == "reproduced"  # which needs no beta estimate
    assert own.numbers["beta_bias"] == own.numbers["beta_sd"] == "–"
    panel = figures.oracle_deviance(own.results["summary"], ["One"]).axes[1]
    assert [text.get_text() for text in panel.texts] == [f"No beta in {lacking.sum() / 0.3:.3g}%"]


def test_what_the_runs_cannot_give_is_left_out():
    assert study("one run").results["long_run"]["lower"].isna().all()
    assert study("one run").numbers["beta_bias"] == "–"
    assert study("no mode").claims.verdict["O2"] == "not tested"
    assert "wrong bin" not in study("no mode").text()


def test_a_deviance_outside_the_bounds_is_said_to_be_outside():
    own = study("few")
    means = own.results["long_run"].iloc[0]
    excess = means["expected_deviance"] - means["upper"]
    assert re.search(rf"is {excess:.1f} ± \S+ outside a bound", own.claims.measured["O1"])


def test_the_further_runs_have_the_rates_of_whole_simulated_ones():
    own = study("few")
    runs, further = own.results["runs"], own.results["exceptions"].iloc[0]
    outside = (runs["beta"] < runs["lower"]) | (runs["beta"] > runs["upper"])
    for count, key in (runs["beta"].count(), "estimated"), (outside.sum(), "outside"):
        assert 10 < count < 190
        assert stats.binomtest(count, 200, further[key] / further["runs"]).pvalue > 0.001


def test_o9_quotes_the_table_that_it_links_to():
    own = study("four passes")
    runs = own.results["runs"]
    explained = f"{stats.pearsonr(runs['beta'], runs['consistency']).statistic ** 2:.2%}"
    assert own.tables[own.claims.evidence["O9"]].rows[-1][-1] == explained
    assert explained in own.claims.reason["O9"]


def test_the_worked_example_gives_the_papers_range():
    assert list(sampling_range_table()["rounded_lower"].round()) == [1608, 1164]


@pytest.mark.parametrize("stimuli", [8, 16, 40])
def test_shares_without_a_mode_are_sums_over_all_outcomes(stimuli):
    pairs = [pair for pair in product(range(stimuli + 1), repeat=2) if sum(pair) <= stimuli]
    outcomes = np.array([(c0, c1, stimuli - c0 - c1) for c0, c1 in pairs])
    chances = stats.multinomial.pmf(outcomes, stimuli, [3 / 8, 1 / 4, 3 / 8])
    _, mixed, both = outcomes.T
    # A beta distribution matches the counts if their variance of μ is over 0 and under the most.
    variance = 4 * stimuli * both - (mixed + 2 * both) ** 2  # times 4 · stimuli²
    row = prior_table().set_index("repeated_stimuli").loc[stimuli]
    assert row["no_maximum_share"] == pytest.approx(chances[(variance <= 0) | (mixed == 0)].sum())
    assert row["no_mode_share"] == pytest.approx(chances[mixed < 3].sum())
