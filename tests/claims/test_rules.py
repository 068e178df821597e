"""Each rule meets made-up results in which its claim is true, half true, false and undecidable."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from fitlimits.pipeline.config import resolve
from fitlimits.studies.dimensions import claims as dimensions
from fitlimits.studies.estimators import claims as estimators
from fitlimits.studies.gp import claims as underfitting
from fitlimits.studies.oracle import claims as oracle
from fitlimits.studies.oracle.theory import bounds_table
from fitlimits.studies.verdict import FAILS, HOLDS, UNDECIDED, above, judge, most

MODULES = oracle, underfitting, estimators, dimensions
RULES = {claim.id: claim.test for module in MODULES for claim in module.CLAIMS}
RUNS, MEANS, PRIOR = "oracle/runs.csv", "oracle/long_run.csv", "oracle/prior.csv"
LARGE, MODES, MASS = "gp/large_sample.csv", "gp/modes.csv", "gp/mass.csv"
MEAN, SD = "mean_log_lengthscale", "sd_log_lengthscale"
CONFIG = resolve({"gp": {"lengthscale": 1}})


def grid(**levels):
    return pd.DataFrame(product(*levels.values()), columns=list(levels))


def oracle_results(rng):
    runs = grid(model=[1, 2, 3], target_consistency=[0.65, 0.9], run=range(150))
    centre, noise = np.where(runs["target_consistency"] < 0.8, 80, 20), rng.normal(size=len(runs))
    runs = runs.assign(consistency=noise, lower=noise, upper=100 + noise, beta=centre + noise)
    means = runs.assign(lower=0.0, upper=100.0, midline=50.0, beta=centre * 1.0).query("run == 0")
    means = means.assign(
        expected_deviance=means["beta"] + 4 * (means["model"] - 2),
        **{f"{name}_se": 0.1 for name in ("lower", "upper", "midline", "beta")},
    )
    return {
        RUNS: runs,
        MEANS: means,
        "oracle/exceptions.csv": pd.DataFrame({"estimated": [36_000], "outside": [3]}),
        "oracle/summary.csv": means.assign(computed=means["expected_deviance"]),
        "oracle/bounds.csv": bounds_table(),
        "oracle/sampling_range.csv": pd.DataFrame(
            {"consistency": [0.71, 0.79], "lower": [1622, 1151], "rounded_lower": [1608, 1164]}
        ),
        PRIOR: grid(repeated_stimuli=[8, 4000], beta=[1.0], maximum_likelihood=[1.0]).assign(
            no_mode_share=0.1, no_maximum_share=0.2
        ),
    }


def gp_results(rng):
    n = np.arange(1, 31)
    bias = np.where(n < 3, 0, 9 / n**2)
    summary = pd.DataFrame({"n": n, MEAN: bias, SD: 7 * bias, "median_log_lengthscale": 0.0})
    summary = summary.assign(mean_se=0.001, sd_se=0.001, runaway_share=0.1, no_signal_share=0)
    return {
        "gp/summary.csv": summary.assign(datasets=10, mean_se=9.0),
        LARGE: summary.assign(datasets=20_000),
        "gp/hundreds.csv": pd.DataFrame({"gap": np.linspace(0.01, 0.2, 200)}),
        MODES: pd.DataFrame({"mode": rng.uniform(1, 2, 400)}),
        MASS: grid(range=[2.5, 5, 10], datasets=[300], mass_left=[0.5], mass_left_se=[0.01]),
        "gp/bound_sensitivity.csv": grid(n=[3], **{SD: [2, 9]}, sd_se=[0.1]),
        "gp/degeneracy.csv": pd.DataFrame(
            {"lengthscale": [1, 8, 64], "effective_rank": [5, 2, 1], "alignment": [0.3, 0.6, 0.9]}
        ).assign(estimate_rank=1),
        "extensions/estimators.csv": grid(
            estimator=["uniform_20_mean", "uniform_100_mean"], true_lengthscale=[2, 4], n=[5]
        ).assign(bias=0.0, bias_se=0.01),
        "extensions/local_bias.csv": grid(
            true_lengthscale=[2, 4], n=[5], bias=[9], bias_up_to_20=[1], bias_up_to_100=[1]
        ).assign(bias_up_to_20_se=0.01, bias_up_to_100_se=0.01),
        "extensions/dimensions.csv": grid(
            dimension=[1, 8], lengthscales=["shared", "separate"], design=["a"], n=[5]
        )
        .eval("bias = dimension / 4")
        .assign(bias_se=0.01),
    }


@pytest.fixture(scope="module")
def true_results():
    """Results in which every claim is true. The true lengthscale is 1."""
    rng = np.random.default_rng(0)
    return oracle_results(rng) | gp_results(rng)


@pytest.fixture
def world(true_results):
    """A copy of them that a test may change."""
    return {name: table.copy() for name, table in true_results.items()}


EXACT = "expected_deviance"
# The table to change, and the changes that make the claim half true, false and undecidable.
CHANGES = {
    "O1": (MEANS, f"{EXACT} = {EXACT} + 200 * (model == 1)", f"{EXACT} = 110", "upper_se = 20"),
    "O2": ("oracle/exceptions.csv", "outside = 90", "outside = 3000", "outside = 28"),
    "O3": (MEANS, None, "beta = beta + 70", "beta_se = 40"),
    "O4": (MEANS, "beta = 100 - beta", f"beta = 100 - beta \n {EXACT} = beta", "beta_se = 40"),
    "O5": (MEANS, "beta = beta + 1.5 * model", f"beta = {EXACT}", "beta_se = 1"),
    "O6": (
        "oracle/sampling_range.csv",
        "rounded_lower = lower",
        "consistency = 0.7 \n rounded_lower = 1",
        None,
    ),
    "O7": (
        "oracle/bounds.csv",
        "lower_law_deviance = lower_law_deviance + 0.1",
        "upper = lower - 0.1",
        None,
    ),
    "O8": (
        MEANS,
        "upper = upper + 20 * (model == 1) * (target_consistency > 0.8)",
        "beta = beta + 10 * model",
        "beta_se = 5",
    ),
    "O9": (RUNS, "beta = beta + 1.2 * (run % 2)", "beta = beta + 9 * (run % 2)", "run < 5"),
    "O10": (PRIOR, "no_mode_share = 0.3", "no_mode_share = 0.3 \n beta = 1.1", None),
    "G1": (LARGE, f"{MEAN} = {MEAN} - 0.1", f"{MEAN} = -{MEAN}", "mean_se = 0.05"),
    "G2": (LARGE, f"{MEAN} = 0.2 * (n == 21)", f"{MEAN} = -0.5", f"{MEAN} = 0.1"),
    "G3": ("gp/hundreds.csv", "gap = gap + 0.25", "gap = gap + 0.5", "gap = gap + 0.145"),
    "G4": (LARGE, f"{SD} = {SD} * 0.7", None, "sd_se = 1"),
    "G5": (MASS, "mass_left = 0.5 - 0.3 * (range > 5)", None, "mass_left = 0.335"),
    "G6": ("extensions/estimators.csv", "bias = 0.3", "bias = -2", "bias = 0.5"),
    "G7": (
        "extensions/dimensions.csv",
        "bias = bias - 3 * (dimension == 8) * (lengthscales == 'shared')",
        "bias = bias - 3",
        "bias_se = 1",
    ),
    "G8": (
        "gp/degeneracy.csv",
        "effective_rank = effective_rank + 1",
        "effective_rank = 5",
        "effective_rank = 1",
    ),
    "G9": (LARGE, f"{SD} = {SD} + (n == 24)", f"{SD} = n", "sd_se = 1"),
    "G10": (LARGE, f"{MEAN} = {MEAN} - (n == 24)", f"{MEAN} = n", "n < 24"),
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
def test_rule_gives_each_other_verdict_and_another_reason(claim, name, change, verdict, world):
    true = RULES[claim](world.get, CONFIG)
    table = world[name].reset_index(drop=True)
    world[name] = table.eval(change) if " = " in change else table.query(change)
    finding = RULES[claim](world.get, CONFIG)
    assert finding.verdict == verdict
    assert finding.reason != true.reason
    assert finding.reason.endswith(".") and ". " not in finding.reason  # one sentence


@pytest.mark.parametrize(("fully", "partly"), [(UNDECIDED, HOLDS), (FAILS, UNDECIDED)])
def test_doubt_is_never_partly(fully, partly):
    words = {"measured": "", "fact": "It is 7", "conclusions": ("a", "b", "c"), "need": "more"}
    finding = judge(fully=fully, partly=partly, **words)
    assert (finding.verdict, finding.reason) == ("not tested", "It is 7, but a verdict needs more.")


def test_values_on_the_limit_are_called_clear_in_one_set_in_twenty():
    noise = np.random.default_rng(1).normal(size=(4000, 8))
    assert np.mean([above(row, 0, 1).any() for row in noise]) == pytest.approx(0.05, abs=0.012)
    assert list(above([9, np.nan, 9], 0, [1, 1, np.nan])) == [HOLDS, UNDECIDED, UNDECIDED]


def test_half_is_not_most():
    outcomes = [[1, 1, 1, -1], [1, 1, 0, -1], [1, 1, -1, -1]]
    assert [most(np.array(own)) for own in outcomes] == [HOLDS, UNDECIDED, FAILS]


def test_o3_is_about_all_conditions_together_and_about_the_variances(world):
    world[MEANS].loc[world[MEANS].index[0], "beta"] += 50
    finding = RULES["O3"](world.get, CONFIG)
    assert finding.verdict == "reproduced"
    assert "midline is clearly the less biased in 1 of 6 conditions" in finding.measured
    world[RUNS]["beta"] *= 1.4
    assert RULES["O3"](world.get, CONFIG).verdict == "partly"


def test_o5_finds_its_observers_wherever_they_are_listed(world):
    plain, cubic, lapsing, probit, *_ = CONFIG["oracle"]["models"]

    def finding(*models):
        return RULES["O5"](world.get, {"oracle": {"models": list(models)}})

    assert "observers 3 and 1 differ by 8.0" in finding(lapsing, plain, cubic).measured
    assert finding(plain, probit, lapsing).verdict == "not tested"


def test_g4_fails_if_no_bounds_bring_the_sd_to_seven(world):
    for name in LARGE, "gp/bound_sensitivity.csv":
        world[name][SD] /= 2
    assert RULES["G4"](world.get, CONFIG).verdict == "not reproduced"
    world["gp/bound_sensitivity.csv"]["n"] = 10
    assert RULES["G4"](world.get, CONFIG).verdict == "not tested"


@pytest.mark.parametrize("claim", ["G1", "G3", "G4"])
def test_no_verdict_on_the_peak_without_every_small_size(claim, world):
    for name in LARGE, "gp/summary.csv":
        world[name] = world[name].query("n != 3")
    assert RULES[claim](world.get, CONFIG).verdict == "not tested"


def test_g5_names_the_half_that_fails(world):
    world[MODES]["mode"] /= 3
    assert "the mode is not usually too long" in RULES["G5"](world.get, CONFIG).reason
    world[MASS]["mass_left"] = 0.1
    assert RULES["G5"](world.get, CONFIG).verdict == "not reproduced"


def test_g1_and_g3_name_the_same_largest_bias_when_it_is_negative(world):
    world[LARGE][MEAN] = np.where(world[LARGE]["n"] == 3, -1.4, -0.2)
    world[LARGE].loc[world[LARGE]["n"] == 2, MEAN] = 5  # which both leave out
    assert "at n = 3, where it is −1.40" in RULES["G1"](world.get, CONFIG).measured
    assert "the largest bias is 1.40" in RULES["G3"](world.get, CONFIG).measured


@pytest.mark.parametrize("claim", ["G1", "G2", "G3", "G5", "G10"])
def test_a_wrong_kernel_has_no_true_lengthscale(claim, world):
    config = resolve({"gp": {"lengthscale": 1, "fit_kernel": "matern32"}})
    assert RULES[claim](world.get, config).verdict == "not tested"
