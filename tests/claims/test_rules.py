"""Each rule meets made-up results in which its claim is true, half true, false and undecidable."""

import numpy as np
import pandas as pd
import pytest

from fitlimits.pipeline.config import resolve
from fitlimits.studies.dimensions import claims as dimensions
from fitlimits.studies.estimators import claims as estimators
from fitlimits.studies.gp import claims as underfitting
from fitlimits.studies.oracle import claims as oracle
from fitlimits.studies.oracle.theory import bounds_table

RULES = {claim.id: claim.test for claim in (*oracle.CLAIMS, *underfitting.CLAIMS)}
RUNS, SUMMARY, MODES = "oracle/runs.csv", "gp/summary.csv", "gp/modes.csv"
CONFIG = resolve({"gp": {"lengthscale": 1}})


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
        MODES: pd.DataFrame({"mode": rng.uniform(1, 2, 400), "mass_left": 0.5}),
        "gp/bound_sensitivity.csv": pd.DataFrame(
            {"lower_bound": 0.1, "upper_bound": [10, 1e8], "sd_log_lengthscale": [2, 9]}
        ).assign(n=3),
        "gp/degeneracy.csv": pd.DataFrame(
            {"lengthscale": [1, 8, 64], "effective_rank": [5, 2, 1], "estimate_rank": 1}
        ).assign(alignment=0.3),
    }


MEAN, SD = "mean_log_lengthscale", "sd_log_lengthscale"
# The table to change, and the changes that make the claim half true, false and undecidable.
CHANGES = {
    "O1": (
        RUNS,
        "computed = computed + 200 * (model == 1)",
        "computed = upper + 10 + run / 50",
        "computed = computed + 900 * (run % 2 - 0.5)",
    ),
    "O2": (RUNS, "beta = beta + 99 * (run == 0) * (model == 1)", "beta = upper + 1", "run < 2"),
    "O3": (
        RUNS,
        "beta = beta + 50 * (model == 1) * (target_consistency > 0.8)",
        "beta = beta + 60",
        "run < 1",
    ),
    "O4": (
        RUNS,
        "beta = 100 - beta",
        "beta = 100 - beta \n computed = 100 - computed",
        "target_consistency < 0.8",
    ),
    "O5": (RUNS, "beta = beta + 1.5 * model", "beta = computed", "beta = beta + 40 * (run % 2)"),
    "O6": (
        "oracle/sampling_range.csv",
        "lower = lower - 9",
        "consistency = 0.7 \n lower = 1",
        None,
    ),
    "O7": (
        "oracle/bounds.csv",
        "lower_law_deviance = lower_law_deviance + 0.1",
        "upper = lower - 0.1",
        None,
    ),
    "G1": (SUMMARY, f"{MEAN} = {MEAN} * (n < 6)", f"{MEAN} = -{MEAN}", "mean_se = 2"),
    "G2": (SUMMARY, f"{MEAN} = 0.1", f"{MEAN} = 0.5", "n <= 20"),
    "G3": (
        SUMMARY,
        f"{MEAN} = {MEAN} + 0.4 * (datasets == 100)",
        f"{MEAN} = {MEAN} + (datasets == 100)",
        f"{MEAN} = 0",
    ),
    "G4": (SUMMARY, f"{SD} = {SD} * 0.7", None, "sd_se = 1"),
    "G5": (MODES, "mass_left = 0.2", "mode = mode / 3 \n mass_left = 0.1", "mode = 9"),
    "G8": (
        "gp/degeneracy.csv",
        "effective_rank = effective_rank + 1",
        "effective_rank = 5",
        "effective_rank = 1",
    ),
}
CASES = [
    (claim, table, change, verdict)
    for claim, (table, *changes) in CHANGES.items()
    for change, verdict in zip(changes, ["partly", "not reproduced", "not tested"], strict=True)
    if change
]


@pytest.mark.parametrize("claim", RULES)
def test_true_claim_is_reproduced(claim, world):
    assert claim in CHANGES
    assert RULES[claim](world.get, CONFIG).verdict == "reproduced"


@pytest.mark.parametrize(("claim", "name", "change", "verdict"), CASES)
def test_rule_gives_each_other_verdict(claim, name, change, verdict, world):
    table = world[name].reset_index(drop=True)
    world[name] = table.eval(change) if " = " in change else table.query(change)
    assert RULES[claim](world.get, CONFIG).verdict == verdict


def test_g4_fails_if_no_bounds_bring_the_sd_to_seven(world):
    for name in SUMMARY, "gp/bound_sensitivity.csv":
        world[name][SD] /= 2
    assert RULES["G4"](world.get, CONFIG).verdict == "not reproduced"
    world["gp/bound_sensitivity.csv"]["n"] = 10
    assert RULES["G4"](world.get, CONFIG).verdict == "not tested"


def test_g5_leaves_out_the_datasets_that_score_all_by_construction(world):
    beyond = world[MODES].index % 2 == 0
    world[MODES] = pd.DataFrame(
        {"mode": np.where(beyond, 50, 2), "mass_left": np.where(beyond, 1, 0.3)}
    )
    finding = RULES["G5"](world.get, CONFIG)
    assert finding.verdict == "partly"
    assert "In the rest, 30.0%" in finding.measured


def test_g1_and_g3_name_the_same_largest_bias_when_it_is_negative(world):
    world[SUMMARY][MEAN] = np.where(world[SUMMARY]["n"] == 3, -1.4, -0.2)
    assert "at n = 3, by -1.40" in RULES["G1"](world.get, CONFIG).measured
    assert "1.40 from the truth, at n = 3" in RULES["G3"](world.get, CONFIG).measured


def test_o5_finds_its_observers_wherever_they_are_listed(world):
    plain, cubic, lapsing, probit, *_ = CONFIG["oracle"]["models"]

    def finding(*models):
        return RULES["O5"](world.get, {"oracle": {"models": list(models)}})

    assert "observers 3 and 1 differ by 8.0" in finding(lapsing, plain, cubic).measured
    assert finding(plain, probit, lapsing).verdict == "not tested"


@pytest.mark.parametrize("claim", ["G1", "G2", "G3", "G5"])
def test_a_wrong_kernel_has_no_true_lengthscale(claim, world):
    config = resolve({"gp": {"lengthscale": 1, "fit_kernel": "matern32"}})
    assert RULES[claim](world.get, config).verdict == "not tested"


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
