"""The figures that are a claim's evidence draw the numbers of their tables."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from fitlimits.studies.estimators.figures import gp_estimators
from fitlimits.studies.oracle.figures import oracle_mu


def test_g6_figure_has_only_the_uniform_priors_and_the_papers_fit():
    names = ["local_ml", "recommended", "uniform_100_median", "uniform_20_median"]
    table = pd.DataFrame(
        product(names, [2, 8], [3, 5]), columns=["estimator", "true_lengthscale", "n"]
    )
    table = table.assign(bias=table.index, bias_se=0.1, no_signal_share=table.index / 100)
    axes = gp_estimators(table).axes[1]
    assert axes.get_title("left") == "True length-scale 8"
    assert {line.get_label(): list(line.get_ydata()) for line in axes.lines} == {
        "The paper's fit": [2, 3],
        "Uniform prior up to 20": [14, 15],
        "Uniform prior up to 100": [10, 11],
        "No bias": [0, 0],
    }
    assert axes.collections[-1].get_paths()[0].vertices[:, 1].max() == 0.03  # only noise


def test_mu_figure_puts_each_condition_under_its_own_labels():
    columns = ["model", "target_consistency", "mu_low"]
    table = pd.DataFrame(product([1, 2], [0.9, 0.7], [0, 0.5]), columns=columns)
    true = (table["model"] + table["target_consistency"]) / 10
    table = table.assign(true=true, estimated=true / 2, estimated_low=0, estimated_high=0.3)
    grid = np.reshape(oracle_mu(table, ["First", "Second"]).axes, (2, 2))
    assert grid[1, 0].get_title("left") == "Second"
    assert grid[0, 1].texts[0].get_text() == "Consistency 0.9"
    drawn = {step.get_label(): step.get_data().values[0] ** 2 for step in grid[1, 1].patches}
    assert (drawn["True"], drawn["Estimated"]) == pytest.approx((0.29, 0.145))
    ticks = dict(zip(grid[1, 0].get_yticks() ** 2, grid[1, 0].get_yticklabels(), strict=True))
    assert all(label.get_text() == f"{share:.0%}" for share, label in ticks.items())
