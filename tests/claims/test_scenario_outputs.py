"""A scenario's figure and table, from summaries that are made up."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from fitlimits.pipeline.config import resolve
from fitlimits.studies.oracle.figures import scenario_figure
from fitlimits.studies.scenario_tables import readable, scenario_table

FIRST = {"design": {"single_trials": 0, "repeated_stimuli": 50, "passes": 2}}


def oracle_summary(**varied):
    """Two observers, whose runs have by chance put both bounds over the exact deviance."""
    cells = pd.DataFrame(product(*varied.values(), [1, 2]), columns=[*varied, "model"])
    exact = 70 + 4 * cells["model"]
    return cells.assign(
        target_consistency=0.75,
        expected_deviance=exact,
        lower=90,
        upper=99,
        beta=exact + 2 * cells["model"],
        beta_se=4 + 2 * cells["model"],
        no_mode_share=0.0,
    )


def models(*lists):
    return [json.dumps(resolve({"oracle": {"models": own}})["oracle"]["models"]) for own in lists]


def test_the_oracles_figure_and_table_have_the_bounds_at_the_true_consistency():
    summary = oracle_summary(lapse=[0.02])
    bars = scenario_figure(summary, ["lapse"], FIRST).axes[0].collections[0].get_segments()
    assert bars[0][:, 1] == pytest.approx([np.log(2) - 0.74, 0.8330 - 0.74], abs=1e-4)
    assert scenario_table(summary, "oracle", ["lapse"], FIRST).rows == [
        ["0.02", "0.75", "0.693", "0.740", "0.780", "0.833", "0.030 ± 0.050"]
    ]


def test_varied_observers_are_named_by_what_sets_them_apart():
    plain = {"link": "logistic"}
    varied = models([plain, {"link": "probit", "sd_ratio": 2}], [plain, {"link": "cloglog"}])
    figure = scenario_figure(readable(oracle_summary(models=varied)), ["models"], FIRST)
    titles = [axes.get_title("left") for axes in figure.axes]
    assert titles == ["2. Probit, sd ratio 2", "2. Cloglog"]
    twins = [models([plain])[0].replace("logistic", f"{file}.py:f") for file in "ab"]
    assert readable(oracle_summary(models=twins))["models"].nunique() == 2


def test_long_titles_and_legends_fit():
    links = [f"a/long/way/down/to/my/own/functions/of/the/year.py:link{n}" for n in range(3)]
    varied = {"lapse": [0, 0.1], "link": links, "positive_rate": [0.5, 0.55], "sd_ratio": [1, 1.25]}
    figure = scenario_figure(oracle_summary(**varied, seed=[1]), [*varied], FIRST)
    figure.draw_without_rendering()
    titles = [axes._left_title.get_window_extent() for axes in figure.axes]
    boxes = [figure.legends[0].get_window_extent(), *titles]
    assert all(box.x0 >= 0 and box.x1 <= figure.bbox.x1 for box in boxes)
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 7


def test_the_table_of_claims_counts_the_verdicts():
    summary = pd.DataFrame({"id": ["O2", "G1"] * 2, "verdict": ["partly"] * 3 + ["not tested"]})
    rows = scenario_table(summary, "claims", ["seed"], {}).rows
    assert rows == [["O2", "0", "2", "0", "0"], ["G1", "0", "1", "0", "1"]]


def test_the_table_of_bias_uses_each_cells_truth_and_says_when_it_is_cut():
    columns = ["lengthscale", "datasets", "n"]
    summary = pd.DataFrame(product(range(1, 41), [10, 100], range(1, 31)), columns=columns)
    mean = summary["n"] / summary["datasets"]
    summary = summary.assign(mean_log_lengthscale=mean, mean_se=0.1, no_signal_share=0.03)
    table = scenario_table(summary, "gp", ["lengthscale"], {"sweep": {"lengthscale": 1}})
    assert table.headings == ["Length-scale", "n = 5", "n = 20", "n = 30"]
    assert table.rows[1] == ["2", "−0.64 ± 0.10 (3%)", "−0.49 ± 0.10 (3%)", "−0.39 ± 0.10 (3%)"]
    assert table.caption.endswith(f"the first {len(table.rows)} of 40 rows.")
