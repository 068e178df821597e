"""Claims O1 to O7, of the oracle paper."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from fitlimits.studies.verdict import Claim, Config, Finding, Tables, critical, not_tested, verdict

CONDITION = ["model", "target_consistency"]
PAPER_RANGE, PAPER_LOWER_BOUNDS = (0.71, 0.79), (1608, 1164)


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
    return Finding(
        f"Between them in {inside.sum()} of {len(inside)} conditions; "
        f"the smallest margin is {mean.min():.0f} ± {error[mean.idxmin()]:.0f}.",
        verdict(not refuted.any(), refuted.mean() < 0.5),
    )


def _beta_always_within_bounds(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    outside = int((~runs["beta"].between(runs["lower"], runs["upper"])).sum())
    share = outside / len(runs)
    highest = betaincinv(outside + 1, len(runs) - outside, 0.975) if share < 1 else 1
    return Finding(
        f"Outside in {outside} of {len(runs)} runs "
        f"({share:.1%} ± {np.sqrt(share * (1 - share) / len(runs)):.1%}).",
        verdict(outside == 0, highest < 0.05),
    )


def _beta_less_biased(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    if runs["run"].nunique() < 2:
        return not_tested("two or more runs")
    errors = runs[["beta", "midline"]].sub(runs["expected_deviance"], axis=0)
    grouped = errors.groupby(CONDITION)
    # Turning each condition's errors to the side of their mean makes |bias| a mean over runs.
    signed = errors * np.sign(grouped.transform("mean"))
    gains = (signed["midline"] - signed["beta"]).groupby(CONDITION)
    gain, error = gains.mean(), gains.sem()
    overall_error = np.linalg.norm(error) / len(error)
    worse = int((gain < -critical(len(gain)) * error).sum())
    sd = np.sqrt(grouped.var().mean())
    ratio, bias = sd["beta"] / sd["midline"], grouped.mean().abs().mean()
    on_average = gain.mean() > 2 * overall_error and 0.8 < ratio < 1.25
    return Finding(
        f"Mean |bias| is {bias['beta']:.0f} for beta and {bias['midline']:.0f} for the midline "
        f"(difference {gain.mean():.0f} ± {overall_error:.0f}); sd ratio {ratio:.2f}. "
        f"The midline is clearly better in {worse} of {len(gain)} conditions.",
        verdict(on_average and not worse, on_average),
    )


def _position_between_bounds(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    width = runs["upper"] - runs["lower"]
    levels = runs.index.get_level_values("target_consistency")
    if levels.nunique() < 2 or runs["run"].nunique() < 2:
        return not_tested("two or more consistencies and runs")
    mean_width = width.groupby(levels).transform("mean")
    if mean_width.min() < 1e-9:
        return not_tested("bounds that do not meet in every run")
    texts, holds = [], []
    for name in ("beta", "computed"):
        positions = ((runs[name] - runs["lower"]) / mean_width).groupby(levels)
        mean, error = positions.mean().to_numpy(), positions.sem().to_numpy()
        holds += [mean[0] - 2 * error[0] > 0.5, mean[-1] + 2 * error[-1] < 0.5]
        pairs = (f"{m:.3f} ± {e:.3f}" for m, e in zip(mean, error, strict=True))
        texts.append(f"{name} {', '.join(pairs)}")
    return Finding(
        f"Share of the way up, by rising consistency: {'; '.join(texts)}.",
        verdict(all(holds), sum(holds) >= 2),
    )


def _beta_misses_model(tables: Tables, config: Config) -> Finding:
    runs = _runs(tables)
    if not {2, 3} <= set(runs.index.get_level_values("model")) or runs["run"].nunique() < 2:
        return not_tested("three or more models and two or more runs")
    # Both models have the same expected midline, so subtracting it removes only noise.
    offsets = (runs["beta"] - runs["midline"]).groupby(CONDITION)
    truths = runs["expected_deviance"].groupby(CONDITION).first()
    mean, variance = offsets.mean(), offsets.sem() ** 2
    gap, true_gap = (mean[3] - mean[2]).abs().mean(), (truths[3] - truths[2]).abs().mean()
    error = np.sqrt((variance[3] + variance[2]).sum()) / len(mean[2])
    return Finding(
        f"Averaged over consistencies, the true deviances differ by {true_gap:.0f} "
        f"and the beta estimates, each taken from its run's midline, by {gap:.1f} ± {error:.1f}.",
        verdict(gap + 2 * error < true_gap / 4, gap + 2 * error < true_gap / 2),
    )


def _sampling_range(tables: Tables, config: Config) -> Finding:
    table = tables("oracle/sampling_range.csv")
    consistency, lower = table["consistency"].to_numpy(), table["lower"].to_numpy()
    first = np.abs(consistency - PAPER_RANGE).max() <= 0.005
    second = np.abs(lower - PAPER_LOWER_BOUNDS).max() <= 1
    return Finding(
        f"[{consistency[0]:.4f}, {consistency[1]:.4f}] and [{lower[1]:.0f}, {lower[0]:.0f}], "
        "from the exact binomial law.",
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
        f"At {len(table)} consistencies the smallest inner gap is {gap[1:-1].min():.4f} a trial, "
        f"the gap at the ends {ends:.0e}, and the extreme laws miss the formulas by {miss:.0e}. "
        "No sampling is involved.",
        verdict(all(holds), sum(holds) == 2),
    )


PAPER_KEYS = tuple(
    f"oracle.{key}"
    for key in ("runs", "consistencies", "single_trials", "repeated_stimuli", "passes", "models")
)
CLAIMS = (
    Claim(
        "O1",
        "Mean computed deviance lies between the bounds in every condition.",
        "18 of 18",
        "Reproduced if no condition is outside by more than Monte Carlo error allows (5% over all "
        "comparisons); partly if fewer than half are.",
        _computed_within_bounds,
    ),
    Claim(
        "O2",
        "The beta estimate lies between the bounds in every single run.",
        "No exception in 900 runs",
        "Reproduced with no exception; partly if the exceptions' share is under 5% at the top of "
        "its 95% interval.",
        _beta_always_within_bounds,
    ),
    Claim(
        "O3",
        "Beta is less biased than the midline between the bounds, with similar variance.",
        "Stated without numbers",
        "Partly if mean |bias| is lower by two standard errors and the sd ratio is within 0.8 to "
        "1.25; reproduced if also the midline is clearly better in no condition.",
        _beta_less_biased,
    ),
    Claim(
        "O4",
        "Beta and computed deviance sit near the upper bound for noisy observers, and near the "
        "lower for reliable ones.",
        "Stated without numbers",
        "Reproduced if both are two standard errors above halfway at the lowest consistency and "
        "below it at the highest; partly if two of these four hold.",
        _position_between_bounds,
    ),
    Claim(
        "O5",
        "Beta barely separates models 2 and 3, although their true deviances differ.",
        "Stated without numbers",
        "Reproduced if beta's gap plus two standard errors is under a quarter of the true gap; "
        "partly if under half.",
        _beta_misses_model,
    ),
    Claim(
        "O6",
        "With 400 pairs at consistency 0.75, these are the 95% ranges of the estimated "
        "consistency and of the lower bound for 2000 trials.",
        "[0.71, 0.79] and [1164, 1608]",
        "Reproduced if both ranges match to the digits printed; partly if one does.",
        _sampling_range,
    ),
    Claim(
        "O7",
        "The bounds are ordered, meet at consistency ½ and 1, and attain model-human consistency "
        "C and (1 + √(2C − 1)) / 2.",
        "Derived",
        "Reproduced if all three hold to 1e-9; partly if two do.",
        _bounds_are_attained,
    ),
)
