"""Claims O1 to O7, of the oracle paper."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from fitlimits.studies.oracle.simulation import CONDITION
from fitlimits.studies.verdict import Claim, Config, Finding, Tables, critical, not_tested, verdict

PAPER_RANGE, PAPER_LOWER_BOUNDS = (0.71, 0.79), (1608, 1164)
NOISY, RELIABLE = 0.7, 0.85  # consistencies; the paper's are 0.65 and 0.9
CUBIC = {"link": "cubic", "accuracy": 0.75, "lapse": 0, "positive_rate": 0.5}
LAPSING = CUBIC | {"link": "logistic", "lapse": 0.02}


def _runs(tables: Tables) -> pd.DataFrame:
    truth = tables("oracle/calibration.csv")[[*CONDITION, "expected_deviance"]]
    runs = tables("oracle/runs.csv").merge(truth)
    return runs.assign(midline=(runs["lower"] + runs["upper"]) / 2).set_index(CONDITION)


def _computed_within_bounds(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    if runs["run"].nunique() < 2:
        return not_tested("two or more runs")
    margins = pd.concat(
        {"lower": runs["computed"] - runs["lower"], "upper": runs["upper"] - runs["computed"]}
    ).groupby(level=[0, 1, 2])
    mean, error = margins.mean(), margins.sem()
    inside = (mean > 0).groupby(level=[1, 2]).all()
    refuted = (mean < -critical(len(mean)) * error).groupby(level=[1, 2]).any()
    measured = (
        f"Between them in {inside.sum()} of {len(inside)} conditions, and clearly outside in "
        f"{refuted.sum()}. The smallest margin is {mean.min():.1f} ± {error[mean.idxmin()]:.1f}."
    )
    width, doubt = mean.groupby(level=[1, 2]).sum(), error.groupby(level=[1, 2]).max()
    if not refuted.any() and (inside.mean() <= 0.5 or (4 * doubt >= width).any()):
        return not_tested("more runs, to tell inside from outside", measured)
    return Finding(measured, verdict(not refuted.any(), refuted.mean() < 0.5))


def _beta_always_within_bounds(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    outside = int((~runs["beta"].between(runs["lower"], runs["upper"])).sum())
    share = outside / len(runs)
    highest = betaincinv(outside + 1, len(runs) - outside, 0.975) if share < 1 else 1
    measured = (
        f"Outside in {outside} of {len(runs)} runs "
        f"({share:.1%} ± {np.sqrt(share * (1 - share) / len(runs)):.1%})."
    )
    if not outside and highest >= 0.05:
        return not_tested("more runs, to rule out a share of 5%", measured)
    return Finding(measured, verdict(outside == 0, highest < 0.05))


def _beta_less_biased(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    errors = runs[["beta", "midline"]].sub(runs["expected_deviance"], axis=0)
    grouped = errors.groupby(CONDITION)
    sd, bias = np.sqrt(grouped.var().mean()), grouped.mean().abs().mean()
    if not sd["midline"] > 1e-9:
        return not_tested("two or more runs that differ")
    # Turning each condition's errors to the side of their mean makes |bias| a mean over runs.
    signed = errors * np.sign(grouped.transform("mean"))
    gains = (signed["midline"] - signed["beta"]).groupby(CONDITION)
    gain, error = gains.mean(), gains.sem()
    overall_error, ratio = np.linalg.norm(error) / len(error), sd["beta"] / sd["midline"]
    worse = int((gain < -critical(len(gain)) * error).sum())
    noise = grouped.sem().mean().max()
    measured = (
        f"The mean |error| is {bias['beta']:.0f} for beta and {bias['midline']:.0f} for the "
        f"midline, a difference of {gain.mean():.0f} ± {overall_error:.0f}. Both include each "
        f"condition's Monte Carlo error, of about {noise:.0f}. Beta's sd is {ratio:.2f} times the "
        f"midline's. The midline is clearly better in {worse} of {len(gain)} conditions."
    )
    if bias.max() < 2 * noise:
        return not_tested("more runs, to see either bias", measured)
    on_average = gain.mean() > 2 * overall_error and 0.8 < ratio < 1.25
    return Finding(measured, verdict(on_average and not worse, on_average))


def _position_between_bounds(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    levels = runs.index.get_level_values("target_consistency")
    if levels.min() > NOISY or levels.max() < RELIABLE or runs["run"].nunique() < 2:
        return not_tested(f"consistencies from {NOISY} or less to {RELIABLE} or more, and two runs")
    width = (runs["upper"] - runs["lower"]).groupby(levels).transform("mean")
    if width.min() < 1e-9:
        return not_tested("bounds that do not meet in every run")
    texts, holds, unclear = [], [], False
    for name, words in ("beta", "beta"), ("computed", "the computed deviance"):
        positions = ((runs[name] - runs["lower"]) / width).groupby(levels)
        mean, error = positions.mean().to_numpy(), positions.sem().to_numpy()
        holds += [mean[0] - 2 * error[0] > 0.5, mean[-1] + 2 * error[-1] < 0.5]
        unclear |= ((abs(mean - 0.5) < 2 * error) & (error > 0.1))[[0, -1]].any()
        ends = " and ".join(f"{mean[i]:.1%} ± {error[i]:.1%}" for i in (0, -1))
        texts.append(f"{words} is {ends}")
    measured = (
        f"At consistencies {levels.min():g} and {levels.max():g}, {texts[0]} of the way from the "
        f"lower bound to the upper, and {texts[1]}."
    )
    if unclear:
        return not_tested("more runs", measured)
    return Finding(measured, verdict(all(holds), sum(holds) >= 2))


def _beta_misses_model(tables: Tables, config: Config) -> Finding:
    runs, models = _runs(tables), config["oracle"]["models"]
    if CUBIC not in models or LAPSING not in models or runs["run"].nunique() < 2:
        return not_tested("the paper's cubic and lapsing observers, and two or more runs")
    a, b = models.index(CUBIC) + 1, models.index(LAPSING) + 1
    # Both observers have the same expected midline, so subtracting it removes only noise.
    offsets = (runs["beta"] - runs["midline"]).groupby(CONDITION)
    truths = runs["expected_deviance"].groupby(CONDITION).first()
    mean, variance = offsets.mean(), offsets.sem() ** 2
    gap, true_gap = (mean[b] - mean[a]).abs().mean(), (truths[b] - truths[a]).abs().mean()
    error = np.sqrt((variance[b] + variance[a]).sum()) / len(mean[a])
    measured = (
        f"Averaged over consistencies, the exact deviances of observers {a} and {b} differ by "
        f"{true_gap:.1f}. Their beta estimates, each less its own run's midline, differ by "
        f"{gap:.1f} ± {error:.1f}."
    )
    if 2 * error >= true_gap / 4:
        return not_tested("more runs", measured)
    return Finding(
        measured, verdict(gap + 2 * error < true_gap / 4, gap + 2 * error < true_gap / 2)
    )


def _sampling_range(tables: Tables, config: Config) -> Finding:
    table = tables("oracle/sampling_range.csv")
    consistency, lower = table["consistency"].to_numpy(), table["lower"].to_numpy()
    first = np.abs(consistency - PAPER_RANGE).max() <= 0.005
    second = np.abs(lower - PAPER_LOWER_BOUNDS).max() <= 1
    return Finding(
        f"By the exact binomial law, the measured consistency runs from {consistency[0]:.4f} to "
        f"{consistency[1]:.4f}, and the lower bound from {lower[1]:.0f} to {lower[0]:.0f}.",
        verdict(first and second, first or second),
    )


def _bounds_are_attained(tables: Tables, config: Config) -> Finding:
    table = tables("oracle/bounds.csv")
    gap = (table["upper"] - table["lower"]).to_numpy()
    pairs = {
        "{}_law_consistency": "consistency",
        "{}_law_deviance": "{}",
        "{}_law_model_consistency": "{}_model_consistency",
    }
    miss = max(
        (table[law.format(side)] - table[formula.format(side)]).abs().max()
        for side in ("lower", "upper")
        for law, formula in pairs.items()
    )
    ends = np.abs(gap[[0, -1]]).max()
    holds = [gap[1:-1].min() > 0, ends < 1e-9, miss < 1e-9]
    return Finding(
        f"Over {len(table)} consistencies, the upper bound less the lower is at least "
        f"{gap[1:-1].min():.4f} a trial between the ends, and {ends:.1g} at them. The two extreme "
        f"observers miss the formulas by at most {miss:.1g}. This is arithmetic, not simulation.",
        verdict(all(holds), sum(holds) == 2),
    )


PAPER_KEYS = tuple(
    f"oracle.{key}"
    for key in ("runs", "consistencies", "single_trials", "repeated_stimuli", "passes", "models")
)
CLAIMS = (
    Claim(
        "O1",
        "The mean computed deviance lies between the bounds in every condition.",
        "18 of 18",
        "Reproduced if no condition is outside by more than Monte Carlo error allows (5% over all "
        "comparisons); partly if fewer than half are. Not tested if that error is over a quarter "
        "of the distance between the bounds.",
        _computed_within_bounds,
        ("oracle_deviance",),
    ),
    Claim(
        "O2",
        "The beta estimate lies between the bounds in every single run.",
        "No exception in 900 runs",
        "Reproduced with no exception; partly if the exceptions' share is under 5% at the top of "
        "its 95% interval.",
        _beta_always_within_bounds,
        ("beta_outside",),
    ),
    Claim(
        "O3",
        "The beta estimate is less biased than the midline, with a similar variance.",
        "Stated without numbers",
        "Partly if the mean |error| is lower by two standard errors and the ratio of the sds is "
        "within 0.8 to 1.25; reproduced if also the midline is clearly better in no condition.",
        _beta_less_biased,
        ("oracle_errors",),
    ),
    Claim(
        "O4",
        "The beta estimate and the computed deviance sit near the upper bound for noisy observers, "
        "and near the lower for reliable ones.",
        "Stated without numbers",
        "Reproduced if both are two standard errors above halfway at the lowest consistency and "
        "below it at the highest; partly if two of these four hold.",
        _position_between_bounds,
        ("oracle_deviance",),
    ),
    Claim(
        "O5",
        "The beta estimate barely separates the cubic observer from the lapsing one, although "
        "their true deviances differ.",
        "Stated without numbers",
        "Reproduced if beta's gap plus two standard errors is under a quarter of the true gap; "
        "partly if under half.",
        _beta_misses_model,
        ("oracle_errors",),
    ),
    Claim(
        "O6",
        "The bounds are only as precise as the consistency. If it is truly 0.75, then 400 repeated "
        "stimuli measure it as 0.71 to 0.79 in 95% of experiments, which puts the lower bound for "
        "2000 trials anywhere from 1164 to 1608.",
        "0.71 to 0.79, and 1164 to 1608",
        "Reproduced if both ranges match to the digits printed; partly if one does.",
        _sampling_range,
        ("sampling_range", "departures-the-oracle"),
    ),
    Claim(
        "O7",
        "The bounds are ordered, and meet at consistencies ½ and 1. Two extreme observers attain "
        "them, and at consistency C the best model agrees with these in a share C and "
        "(1 + √(2C − 1)) / 2 of trials.",
        "Derived",
        "Reproduced if all three parts hold to 1e-9; partly if two do.",
        _bounds_are_attained,
        ("bounds", "departures-the-oracle"),
    ),
)
