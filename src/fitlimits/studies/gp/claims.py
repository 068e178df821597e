"""Claims G1 to G5 and G8, of the Gaussian process supplement."""

import numpy as np
import pandas as pd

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


def _largest(tables: Tables, lengthscale: float) -> pd.DataFrame:
    """Return the summary over the most datasets, by n, with the bias."""
    summary = tables("gp/summary.csv")
    rows = summary[summary["datasets"] == summary["datasets"].max()].set_index("n")
    rows = rows.assign(bias=rows["mean_log_lengthscale"] - np.log(lengthscale))
    return rows.dropna(subset="mean_se")


def _overestimated(tables: Tables, config: Config) -> Finding:
    lengthscale = config["gp"]["lengthscale"]
    rows = _largest(tables, lengthscale)
    small = rows.loc[SMALL_N[0] : SMALL_N[1]]
    if small.empty:
        return not_tested("max_n of 3 or more, and two or more datasets")
    above = small["bias"] > critical(len(small)) * small["mean_se"]
    n = small["bias"].idxmax()
    peak = small.loc[n]
    return Finding(
        f"Above the truth at {above.sum()} of {len(small)} sizes. The bias peaks at n = {n}: "
        f"{peak['bias']:+.2f} ± {peak['mean_se']:.2f}, where {peak['runaway_share']:.0%} of fits "
        f"run away and the median is off by "
        f"{peak['median_log_lengthscale'] - np.log(lengthscale):+.2f}. "
        f"At n = 2 it is {rows.loc[2, 'bias']:+.2f} ± {rows.loc[2, 'mean_se']:.2f}.",
        verdict(above.all(), above.any()),
    )


def _gone_past_twenty(tables: Tables, config: Config) -> Finding:
    lengthscale = config["gp"]["lengthscale"]
    rows = _largest(tables, lengthscale).loc[21:]
    if rows.empty:
        return not_tested("max_n above 20, and two or more datasets")
    size, error = rows["bias"].abs(), rows["mean_se"]
    n = size.idxmax()
    return Finding(
        f"The largest bias past n = 20 is {rows.loc[n, 'bias']:+.3f} ± {error[n]:.3f}, at n = {n}.",
        verdict((size + 2 * error < 0.1).all(), (size - critical(len(rows)) * error < 0.1).all()),
    )


def _same_curve(tables: Tables, config: Config) -> Finding:
    lengthscale = config["gp"]["lengthscale"]
    summary, many = tables("gp/summary.csv"), _largest(tables, lengthscale).loc[2:]
    fewest, most = summary["datasets"].min(), summary["datasets"].max()
    if fewest == most or many.empty:
        return not_tested("two counts in gp.datasets, and max_n of 2 or more")
    few = summary[summary["datasets"] == fewest].set_index("n").loc[2:]
    gap = (few["mean_log_lengthscale"] - many["mean_log_lengthscale"]).abs()
    error = many["sd_log_lengthscale"] * np.sqrt(1 / fewest - 1 / most)  # the sets are nested
    n, height = gap.idxmax(), many["bias"].abs().max()
    holds = [(gap <= critical(len(gap)) * error).all(), gap[n] < height / 4]
    return Finding(
        f"The curves of {fewest} and {most} differ most at n = {n}: {gap[n]:.2f} ± {error[n]:.2f}, "
        f"against a peak bias of {height:.2f}. The gaps are "
        f"{'within' if holds[0] else 'beyond'} Monte Carlo error.",
        verdict(all(holds), any(holds)),
    )


def _sd_range(tables: Tables, config: Config) -> Finding:
    lengthscale = config["gp"]["lengthscale"]
    rows = _largest(tables, lengthscale)
    if len(rows) < SMALL_N[0]:
        return not_tested("max_n of 3 or more, and two or more datasets")
    sd = rows["sd_log_lengthscale"]
    n = sd.idxmax()
    holds = [sd.min() < 0.5, abs(sd[n] - PAPER_PEAK_SD) < 0.5 + 2 * rows.loc[n, "sd_se"]]
    return Finding(
        f"From {sd.min():.2f} at n = {sd.idxmin()} to {sd[n]:.2f} ± {rows.loc[n, 'sd_se']:.2f} at "
        f"n = {n}. The peak depends on the length-scale's bounds.",
        verdict(all(holds), any(holds)),
    )


def _mode_right_of_truth(tables: Tables, config: Config) -> Finding:
    lengthscale = config["gp"]["lengthscale"]
    modes = tables("gp/modes.csv")
    if len(modes) < 2:
        return not_tested("two or more datasets")
    right, mass = modes["mode"] > lengthscale, modes["mass_left"]
    holds = [right.mean() - 2 * right.sem() > 0.5, mass.mean() - 2 * mass.sem() > 1 / 3]
    return Finding(
        f"With both sds known, the mode is right of the truth in {right.mean():.1%} ± "
        f"{right.sem():.1%} of datasets. On average {mass.mean():.1%} ± {mass.sem():.1%} of the "
        "likelihood up to five true length-scales is left of the mode.",
        verdict(all(holds), any(holds)),
    )


def _degeneracy(tables: Tables, config: Config) -> Finding:
    table = tables("gp/degeneracy.csv")
    rank, effective = table["estimate_rank"].max(), table["effective_rank"].to_numpy()
    holds = [rank == 1, (np.diff(effective) < 1e-9).all() and effective[-1] < 1.01]
    return Finding(
        f"The estimate's rank is {rank}. As the length-scale grows, K's effective rank falls from "
        f"{effective[0]:.2f} to {effective[-1]:.2f}. K does not approach the estimate itself: "
        f"their cosine goes from {table['alignment'].iloc[0]:.2f} to "
        f"{table['alignment'].iloc[-1]:.2f}.",
        verdict(all(holds), any(holds)),
    )


PAPER_KEYS = tuple(
    f"gp.{key}"
    for key in (
        "datasets",
        "max_n",
        "lengthscale",
        "signal_sd",
        "noise_sd",
        "diagnostics.profile_n",
    )
)
CLAIMS = (
    Claim(
        "G1",
        "The mean log length-scale is over-estimated at small n.",
        "Systematic, below about n = 20",
        "Reproduced if the mean exceeds the truth beyond Monte Carlo error (5% over all "
        "comparisons) at every n from 3 to 10; partly if at some.",
        _overestimated,
    ),
    Claim(
        "G2",
        "The bias is mostly gone past n = 20.",
        "Mostly negligible",
        "Reproduced if |bias| plus two standard errors is under 0.1 (10% in length-scale) at every "
        "n past 20; partly if it is nowhere clearly over 0.1.",
        _gone_past_twenty,
    ),
    Claim(
        "G3",
        "100 and 1000 datasets give nearly the same curve.",
        "Almost exactly the same",
        "Reproduced if the gaps are within Monte Carlo error (5% over all n) and under a quarter "
        "of the peak bias; partly if one of these holds.",
        _same_curve,
    ),
    Claim(
        "G4",
        "The sd of the log length-scale over datasets runs from 0 to 7.",
        "0 to 7",
        "Reproduced if both ends round to the paper's, allowing two standard errors at the peak; "
        "partly if one does.",
        _sd_range,
    ),
    Claim(
        "G5",
        "At n = 5 the mode usually lies right of the truth, with much mass to its left.",
        "One example",
        "Reproduced if, by two standard errors, over half of the modes are right of the truth and "
        "over a third of the mass is left of the mode; partly if one holds.",
        _mode_right_of_truth,
    ),
    Claim(
        "G8",
        "The unconstrained covariance estimate has rank one, and a longer length-scale moves K "
        "towards that degeneracy.",
        "Argued",
        "Reproduced if the rank is 1 in every dataset and K's effective rank falls steadily to "
        "under 1.01; partly if one holds.",
        _degeneracy,
    ),
)
