"""Each rule meets made-up results in which its claim is true, and others in which it is false."""

import numpy as np
import pandas as pd
import pytest

from fitlimits.studies.dimensions import claims as dimensions
from fitlimits.studies.estimators import claims as estimators
from fitlimits.studies.gp import claims as underfitting
from fitlimits.studies.oracle import claims as oracle
from fitlimits.studies.oracle.theory import bounds_table

RULES = {claim.id: claim.test for claim in (*oracle.CLAIMS, *underfitting.CLAIMS)}
RUNS, SUMMARY = "oracle/runs.csv", "gp/summary.csv"


@pytest.fixture
def world():
    """Results in which every claim is true. The true lengthscale is 1."""
    rng = np.random.default_rng(0)
    levels = {"model": [1, 2, 3], "target_consistency": [0.65, 0.9], "run": range(50)}
    runs = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    centre = np.where(runs["target_consistency"] < 0.8, 80, 20)
    truth = centre + 4 * (runs["model"] - 2)
    noise = rng.normal(size=len(runs))
    runs = runs.assign(lower=noise, upper=100 + noise, beta=centre + noise, computed=truth + noise)
    n = np.arange(1, 31)
    summary = pd.DataFrame({"n": n, "mean_log_lengthscale": np.where(n <= 10, 1.0, 0.0)}).assign(
        median_log_lengthscale=0.0,
        sd_log_lengthscale=np.select([n == 1, n == 3], [0, 7], 0.3),
        mean_se=0.01,
        sd_se=0.01,
        runaway_share=0.1,
    )
    return {
        RUNS: runs,
        "oracle/calibration.csv": runs.assign(expected_deviance=truth).query("run == 0"),
        "oracle/bounds.csv": bounds_table(),
        "oracle/sampling_range.csv": pd.DataFrame(
            {"consistency": [0.71, 0.79], "lower": [1608, 1164]}
        ),
        SUMMARY: pd.concat([summary.assign(datasets=count) for count in (100, 1000)]),
        "gp/modes.csv": pd.DataFrame({"mode": rng.uniform(1, 2, 50), "mass_left": 0.5}),
        "gp/degeneracy.csv": pd.DataFrame(
            {"effective_rank": [5, 2, 1], "alignment": 0.3, "estimate_rank": 1}
        ),
    }


FALSEHOODS = {
    "O1": (RUNS, "computed = upper + 10 + run / 50"),
    "O2": (RUNS, "beta = upper + 1"),
    "O3": (RUNS, "beta = beta + 60"),
    "O4": (RUNS, "beta = 100 - beta \n computed = 100 - computed"),
    "O5": (RUNS, "beta = computed"),
    "O6": ("oracle/sampling_range.csv", "consistency = consistency + 0.02 \n lower = lower - 100"),
    "O7": ("oracle/bounds.csv", "upper = lower - 0.1"),
    "G1": (SUMMARY, "mean_log_lengthscale = 0"),
    "G2": (SUMMARY, "mean_log_lengthscale = 0.5"),
    "G3": (SUMMARY, "mean_log_lengthscale = mean_log_lengthscale + (datasets == 100)"),
    "G4": (SUMMARY, "sd_log_lengthscale = 2"),
    "G5": ("gp/modes.csv", "mode = mode / 3 \n mass_left = 0.1"),
    "G8": ("gp/degeneracy.csv", "estimate_rank = 4 \n effective_rank = 5"),
}


@pytest.mark.parametrize("claim", RULES)
def test_rule_can_pass_and_can_fail(claim, world):
    arguments = world.get, {"gp": {"lengthscale": 1.0}}
    assert RULES[claim](*arguments).verdict == "reproduced"
    table, change = FALSEHOODS[claim]
    world[table] = world[table].reset_index(drop=True).eval(change)
    assert RULES[claim](*arguments).verdict == "not reproduced"


@pytest.mark.parametrize(
    ("bias", "verdict"), [(0, "reproduced"), (0.3, "partly"), (2, "not reproduced")]
)
def test_g6_follows_the_bias_under_uniform_priors(bias, verdict):
    table = pd.DataFrame({"estimator": ["local_ml", "uniform_20_mean"], "bias": [1, bias]})
    finding = estimators.CLAIMS[0].test(lambda _: table.assign(n=5, bias_se=0.01), {})
    assert finding.verdict == verdict


@pytest.mark.parametrize(
    ("biases", "verdict"), [([2, 2], "reproduced"), ([1, 2], "partly"), ([1, 0], "not reproduced")]
)
def test_g7_follows_the_rise_with_dimension(biases, verdict):
    kinds = ["shared", "separate"] * 2
    table = pd.DataFrame(
        {"dimension": [1, 1, 8, 8], "lengthscales": kinds, "bias": [1, 1, *biases]}
    )
    finding = dimensions.CLAIMS[0].test(lambda _: table.assign(n=5, design="a", bias_se=0.01), {})
    assert finding.verdict == verdict
