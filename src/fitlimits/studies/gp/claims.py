"""Claims G1 to G5 and G8, of the Gaussian process supplement."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from fitlimits.studies.gp.summary import MASS_RANGE
from fitlimits.studies.verdict import (
    SMALL_N,
    Claim,
    Config,
    Finding,
    Tables,
    critical,
    not_tested,
    verdict,
)

PAPER_PEAK_SD = 7
NEGLIGIBLE = 0.1  # in log lengthscale, which is 10%

Test = Callable[[Tables, Config], Finding]


def _against_the_truth(test: Test) -> Test:
    """Skip the test where the kernel is wrong, and so no lengthscale is the true one."""

    def checked(tables: Tables, config: Config) -> Finding:
        if config["gp"]["fit_kernel"] not in (None, config["gp"]["kernel"]):
            return not_tested("the kernel that drew the data, or no length-scale is the true one")
        return test(tables, config)

    return checked


def _largest(tables: Tables, config: Config) -> pd.DataFrame:
    """Return the summary over the most datasets, by n, with the mean's and the median's bias."""
    summary, truth = tables("gp/summary.csv"), np.log(config["gp"]["lengthscale"])
    rows = summary[summary["datasets"] == summary["datasets"].max()].set_index("n")
    rows = rows.assign(
        bias=rows["mean_log_lengthscale"] - truth, median=rows["median_log_lengthscale"] - truth
    )
    return rows.dropna(subset="mean_se")


@_against_the_truth
def _overestimated(tables: Tables, config: Config) -> Finding:
    rows = _largest(tables, config)
    small = rows.loc[SMALL_N[0] : SMALL_N[1]]
    if small.empty:
        return not_tested("max_n of 3 or more, and two or more datasets")
    margin = critical(len(small)) * small["mean_se"]
    above, below = small["bias"] > margin, small["bias"] < -margin
    n = small["bias"].abs().idxmax()
    worst = small.loc[n]
    measured = (
        f"From n = {small.index[0]} to {small.index[-1]}, the mean is clearly above the truth at "
        f"{above.sum()} sizes and clearly below at {below.sum()}. It is furthest off at n = {n}, "
        f"by {worst['bias']:+.2f} ± {worst['mean_se']:.2f}. There {worst['runaway_share']:.0%} of "
        f"fits run away, and the median is off by {worst['median']:+.2f}. At n = 2, which the "
        f"rule leaves out, the mean is off by {rows.loc[2, 'bias']:+.2f} ± "
        f"{rows.loc[2, 'mean_se']:.2f}."
    )
    if not (above | below).any() and margin.max() > NEGLIGIBLE:
        return not_tested("more datasets", measured)
    return Finding(measured, verdict(above.all(), above.sum() > below.sum()))


@_against_the_truth
def _gone_past_twenty(tables: Tables, config: Config) -> Finding:
    rows = _largest(tables, config).loc[21:]
    if rows.empty:
        return not_tested("max_n above 20, and two or more datasets")
    size, error = rows["bias"].abs(), rows["mean_se"]
    n, over = size.idxmax(), size - critical(len(rows)) * error > NEGLIGIBLE
    measured = (
        f"From n = 21 to {rows.index[-1]}, the mean is furthest from the truth at n = {n}: by "
        f"{rows.loc[n, 'bias']:+.3f} ± {error[n]:.3f} in logs, or "
        f"{np.expm1(rows.loc[n, 'bias']):+.1%} in length-scale."
    )
    if not over.any() and 2 * error.max() > NEGLIGIBLE:
        return not_tested("more datasets", measured)
    return Finding(measured, verdict((size + 2 * error < NEGLIGIBLE).all(), not over.any()))


@_against_the_truth
def _same_curve(tables: Tables, config: Config) -> Finding:
    summary, many = tables("gp/summary.csv"), _largest(tables, config).loc[2:]
    fewest, most = summary["datasets"].min(), summary["datasets"].max()
    if fewest == most or many.empty:
        return not_tested("two counts in gp.datasets, and max_n of 2 or more")
    few = summary[summary["datasets"] == fewest].set_index("n").loc[2:]
    gap = (few["mean_log_lengthscale"] - many["mean_log_lengthscale"]).abs()
    error = many["sd_log_lengthscale"] * np.sqrt(1 / fewest - 1 / most)  # the sets are nested
    n, peak = gap.idxmax(), many["bias"].abs().idxmax()
    height = abs(many.loc[peak, "bias"])
    measured = (
        f"The means of {fewest} and {most} datasets differ most at n = {n}, by {gap[n]:.2f} ± "
        f"{error[n]:.2f}. For scale, the mean of {most} is at most {height:.2f} from the truth, "
        f"at n = {peak}."
    )
    if height <= critical(len(many)) * many.loc[peak, "mean_se"]:
        return not_tested("a clear bias, to measure the difference against", measured)
    return Finding(measured, verdict(gap[n] < height / 4, gap[n] < height / 2))


def _sd_range(tables: Tables, config: Config) -> Finding:
    rows = _largest(tables, config)
    if len(rows) < SMALL_N[0]:
        return not_tested("max_n of 3 or more, and two or more datasets")
    n = rows["sd_log_lengthscale"].idxmax()
    peak, error = rows.loc[n, ["sd_log_lengthscale", "sd_se"]]
    refits = tables("gp/bound_sensitivity.csv")
    others = refits["sd_log_lengthscale"][refits["n"] == n]
    measured = (
        "The 0 is no evidence: at n = 1 every fit stays at its start. The sd peaks at "
        f"{peak:.2f} ± {error:.2f}, at n = {n}."
    )
    if len(others) > 1:
        measured += (
            f" Under {len(others)} pairs of bounds on the length-scale, it is {others.min():.2f} "
            f"to {others.max():.2f} there."
        )
    near = abs(peak - PAPER_PEAK_SD) < 0.5 + 2 * error
    if near and error > 0.5:
        return not_tested("more datasets", measured)
    if not near and len(others) < 2:
        return not_tested(f"gp.diagnostics to refit n = {n} under other bounds", measured)
    return Finding(measured, verdict(near, others.min() < PAPER_PEAK_SD < others.max()))


@_against_the_truth
def _mode_right_of_truth(tables: Tables, config: Config) -> Finding:
    modes, truth = tables("gp/modes.csv"), config["gp"]["lengthscale"]
    # A mode beyond the range over which mass is measured has all of it to its left.
    within = modes["mode"] < MASS_RANGE * truth
    right, mass = modes["mode"] > truth, modes["mass_left"][within]
    if len(mass) < 2:
        return not_tested(f"two or more datasets with a mode under {MASS_RANGE} times the truth")
    measured = (
        f"At n = {config['gp']['diagnostics']['profile_n']}, the mode is above the truth in "
        f"{right.mean():.1%} ± {right.sem():.1%} of {len(modes)} datasets. In "
        f"{1 - within.mean():.1%} it is over {MASS_RANGE} times the truth, where all the mass is "
        f"below it by construction. In the rest, {mass.mean():.1%} ± {mass.sem():.1%} of the mass "
        "is below the mode."
    )
    if max(right.sem(), mass.sem()) > 0.05:
        return not_tested("more datasets", measured)
    holds = [right.mean() - 2 * right.sem() > 0.5, mass.mean() - 2 * mass.sem() > 1 / 3]
    return Finding(measured, verdict(all(holds), any(holds)))


def _degeneracy(tables: Tables, config: Config) -> Finding:
    table = tables("gp/degeneracy.csv")
    first, last, effective = table.iloc[0], table.iloc[-1], table["effective_rank"].to_numpy()
    if effective.max() < 1.05:
        return not_tested("a length-scale at which the covariance is not yet of rank one")
    falls = (np.diff(effective) < 1e-9).all()
    return Finding(
        f"As the length-scale grows from {first['lengthscale']:g} to {last['lengthscale']:g}, the "
        f"effective rank goes from {effective[0]:.2f} to {effective[-1]:.2f}. The free estimate "
        f"has rank {table['estimate_rank'].max()}, by construction. The cosine between the two "
        f"matrices goes from {first['alignment']:.2f} to {last['alignment']:.2f}, where 1 would be "
        "the same direction.",
        verdict(falls and effective[-1] < 1.01, effective[-1] < effective[0] - 0.05),
    )


PAPER_KEYS = (
    *("gp.datasets", "gp.max_n", "gp.lengthscale", "gp.signal_sd", "gp.noise_sd"),
    *("gp.kernel", "gp.fit_kernel", "gp.inputs", "gp.known", "gp.diagnostics.profile_n"),
    "gp.lengthscale_bounds",  # the paper states none, but the verdicts depend on them
)
_DEPARTURES = "departures-gp-under-fitting"
CLAIMS = (
    Claim(
        "G1",
        "With few points, the mean fitted log length-scale is above the truth.",
        "Systematic, below about n = 20",
        "Reproduced if the mean exceeds the truth beyond Monte Carlo error (5% over all "
        "comparisons) at every n from 3 to 10; partly if more often than it falls short.",
        _overestimated,
        ("gp_underfitting", "bias", _DEPARTURES),
    ),
    Claim(
        "G2",
        "The length-scale's over-estimate is mostly gone once a dataset has more than 20 points.",
        "Mostly negligible",
        "Reproduced if, at every n past 20, the mean is within 0.1 of the truth (about 10% in "
        "length-scale) with two standard errors to spare; partly if it is nowhere clearly further.",
        _gone_past_twenty,
        ("bias",),
    ),
    Claim(
        "G3",
        "The mean over 100 datasets and the mean over 1000 are nearly the same curve.",
        "Almost exactly the same",
        "Reproduced if they differ by under a quarter of the largest bias; partly if by under "
        "half. Agreement within Monte Carlo error would show nothing, since both sample one law.",
        _same_curve,
        ("gp_underfitting",),
    ),
    Claim(
        "G4",
        "Over datasets, the sd of the fitted log length-scale runs from 0 to 7.",
        "0 to 7",
        "Reproduced if the peak rounds to 7, allowing two standard errors; partly if other bounds "
        "put it on both sides of 7, since the paper does not state its own.",
        _sd_range,
        ("gp_underfitting", "bound_sensitivity", _DEPARTURES),
    ),
    Claim(
        "G5",
        "With a few points, the likelihood's mode is usually above the true length-scale, but much "
        "of its mass is below the mode.",
        "One example, at n = 5",
        "Reproduced if, by two standard errors, over half of the modes are above the truth and "
        "over a third of the mass is below the mode; partly if one holds.",
        _mode_right_of_truth,
        ("gp_likelihood_profile", "modes", _DEPARTURES),
    ),
    Claim(
        "G8",
        "A covariance matrix that is estimated freely from one dataset collapses to rank one, and "
        "a longer length-scale moves the kernel's matrix towards such a collapse. This is the "
        "paper's explanation of the bias.",
        "Argued",
        "Reproduced if the effective rank falls steadily to under 1.01; partly if it ends lower "
        "than it starts. Whether this explains the bias is not tested.",
        _degeneracy,
        ("degeneracy", _DEPARTURES),
    ),
)
