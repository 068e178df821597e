"""The rules of the supplement's claims, as code. claims.py states each rule in words."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from fitlimits.studies.gp.large_sample import FEW, MANY
from fitlimits.studies.gp.summary import bias_by_size
from fitlimits.studies.reporting import fixed, how_many, listed, percent, plus_minus, spanned
from fitlimits.studies.verdict import (
    FAILS,
    HOLDS,
    MIN_DATASETS,
    NEGLIGIBLE,
    SMALL_N,
    UNDECIDED,
    Config,
    Finding,
    Tables,
    above,
    below,
    judge,
    most,
    not_tested,
)

PAPER_PEAK_SD = 7
DOUBLINGS = [3, 6, 12, 24]  # from the smallest n that can be fitted, to past the paper's 20
MORE = "more datasets in gp.diagnostics.large_sample"

Criterion = Callable[[Tables, Config], Finding]


def _needs_true_lengthscale(criterion: Criterion) -> Criterion:
    """Skip the test where the kernel is wrong, and so no lengthscale is the true one."""

    def checked(results: Tables, config: Config) -> Finding:
        if config["gp"]["fit_kernel"] not in (None, config["gp"]["kernel"]):
            return not_tested(
                "the kernel that drew the data, since no other has a true length-scale"
            )
        return criterion(results, config)

    return checked


def _needs_papers_fit(criterion: Criterion) -> Criterion:
    def checked(results: Tables, config: Config) -> Finding:
        if config["gp"]["estimator"] != "local_ml":
            return not_tested("the paper's own fit, which is local_ml in gp.estimator")
        return criterion(results, config)

    return checked


def _sizes(results: Tables, config: Config) -> pd.DataFrame:
    """Return the rows of `bias_by_size` that have enough datasets to trust a standard error."""
    tables = results("gp/summary.csv"), results("gp/large_sample.csv")
    rows = bias_by_size(*tables, config["gp"]["lengthscale"])
    return rows[rows["datasets"] >= MIN_DATASETS].dropna(subset="mean_se")


def _largest_bias(rows: pd.DataFrame) -> pd.Series:
    """Return the row with the largest absolute bias. Its name is its n."""
    return rows.iloc[rows["bias"].abs().argmax()]


def _lacks_small_sizes(rows: pd.DataFrame) -> bool:
    return not set(range(SMALL_N[0], SMALL_N[1] + 1)) <= set(rows.index)


def _too_small(n: int) -> Finding:
    return not_tested(f"at least {MIN_DATASETS} datasets that are fitted at every n up to {n}")


@_needs_papers_fit
@_needs_true_lengthscale
def overestimated(results: Tables, config: Config) -> Finding:
    """G1: is the bias positive at each small n?"""
    small = _sizes(results, config).loc[SMALL_N[0] : SMALL_N[1]]
    if _lacks_small_sizes(small):
        return _too_small(SMALL_N[1])
    too_long, worst = above(small["bias"], 0, small["mean_se"]), _largest_bias(small)
    return judge(
        fully=too_long.min(),
        partly=most(too_long),
        measured=f"Over {worst['datasets']:,.0f} datasets the bias is largest at n = {worst.name}, "
        f"where it is {plus_minus(worst['bias'], worst['mean_se'], 2)}. There the median's error "
        f"is {fixed(worst['median_bias'], 2)}, {percent(worst['runaway_share'], 0)} of fits run "
        f"away, and {percent(worst['no_signal_share'], 0)} find only noise and are left out.",
        fact=f"From {small.index[0]} to {small.index[-1]} points, the mean is clearly above the "
        f"truth at {how_many((too_long == HOLDS).sum(), len(small), 'size')}",
        conclusions=(
            "as the paper says",
            "but it is clearly below the truth at another",
            "and at half of them or more it is clearly below",
        ),
        need=MORE,
    )


@_needs_papers_fit
@_needs_true_lengthscale
def negligible_past_twenty(results: Tables, config: Config) -> Finding:
    """G2: is the absolute bias under NEGLIGIBLE at each n over 20?"""
    rows = _sizes(results, config).loc[21:]
    if rows.empty:
        return _too_small(21)
    negligible = below(rows["bias"].abs(), NEGLIGIBLE, rows["mean_se"])
    worst = _largest_bias(rows)
    return judge(
        fully=negligible.min(),
        partly=most(negligible),
        measured=f"Past n = 20 and up to {rows.index[-1]}, the bias is largest at n = "
        f"{worst.name}, where it is {plus_minus(worst['bias'], worst['mean_se'], 3)} over "
        f"{worst['datasets']:,.0f} datasets.",
        fact="Past 20 points, the mean length-scale is up to "
        f"{percent(abs(np.expm1(worst['bias'])))} from the truth",
        conclusions=(
            "which is clearly inside our limit of about 10%",
            "and at some sizes it is clearly over our limit of about 10%, but at most it is inside",
            "and at half of the sizes or more it is over our limit of about 10%",
        ),
        need=f"{MORE} and gp.datasets",
    )


@_needs_papers_fit
@_needs_true_lengthscale
def hundred_is_enough(results: Tables, config: Config) -> Finding:
    """G3: how often is the mean curve of 100 datasets close to that of 1000?"""
    gaps, rows = results("gp/hundreds.csv")["gap"], _sizes(results, config).loc[SMALL_N[0] :]
    if gaps.empty or _lacks_small_sizes(rows):
        return not_tested(
            f"at least {MANY} datasets in gp.diagnostics.large_sample, at n = 3 to 10"
        )
    height, height_se = _largest_bias(rows)[["bias", "mean_se"]].abs()
    if above(np.full(len(rows), height), 0, height_se)[0] != HOLDS:
        return not_tested("a clear bias, as the scale on which to compare two curves")

    def share_within(fraction: float) -> tuple[float, float]:
        """Return the share of gaps under this fraction of the height, and its standard error."""
        low, share, high = ((gaps < fraction * (height + k * height_se)).mean() for k in (-1, 0, 1))
        # The binomial error at the limit of ½, and the error that the height's own passes on.
        return share, np.hypot(0.5 / np.sqrt(len(gaps)), (high - low) / 2)

    (close, close_se), (rough, rough_se) = share_within(1 / 4), share_within(1 / 2)
    return judge(
        fully=above(close, 0.5, close_se).item(),
        partly=above(rough, 0.5, rough_se).item(),
        measured=f"We compared {len(gaps)} separate sets of {FEW} datasets with {MANY} that "
        "include them. From three points on, the largest gap between the two mean curves has a "
        f"median of {gaps.median():.2f}, and the largest bias is {height:.2f}. The gap is under a "
        f"quarter of that bias in {percent(close, 0)} of the sets, and under half in "
        f"{percent(rough, 0)}.",
        fact=f"The two curves stay within a quarter of the largest bias of each other in "
        f"{percent(close, 0)} of tries, and within half of it in {percent(rough, 0)}",
        conclusions=(
            "so close agreement is the usual outcome",
            "so they usually look alike, but close agreement takes luck",
            "so they usually differ",
        ),
        need=MORE,
    )


@_needs_papers_fit
def sd_reaches_seven(results: Tables, config: Config) -> Finding:
    """G4: does the largest sd round to 7, under our bounds or between other bounds?"""
    rows = _sizes(results, config).loc[SMALL_N[0] :]
    if _lacks_small_sizes(rows):
        return _too_small(SMALL_N[1])
    n = rows["sd_log_lengthscale"].idxmax()
    peak, error = rows.loc[n, ["sd_log_lengthscale", "sd_se"]]
    measured = (
        "At n = 1 nothing can be fitted, so every dataset keeps the starting value and the sd is "
        f"0. From three points on, it is highest at n = {n}, with {plus_minus(peak, error, 2)}."
    )
    refits, on_both_sides = results("gp/bound_sensitivity.csv").query(f"n == {n}"), UNDECIDED
    if len(refits) > 1 and len(results("gp/modes.csv")) >= MIN_DATASETS:
        sds = refits["sd_log_lengthscale"]
        higher = above(sds, PAPER_PEAK_SD, refits["sd_se"])
        on_both_sides = min(higher.max(), (-higher).max())
        measured += (
            f" Under {len(sds)} pairs of bounds on the length-scale, the sd there runs from "
            f"{sds.min():.1f} to {sds.max():.1f}."
        )
    return judge(
        fully=below(abs(peak - PAPER_PEAK_SD), 0.5, error).item(),
        partly=on_both_sides,
        measured=measured,
        fact=f"The standard deviation rises from 0 to a peak of {peak:.1f}",
        conclusions=(
            "which rounds to the paper's 7",
            "and to either side of the paper's 7 if runaway fits are stopped elsewhere; the paper "
            "does not say where it stops them, so its number cannot be checked more closely",
            "and it misses 7 on the same side under all the bounds that we tried",
        ),
        need=f"more datasets in gp.diagnostics, with refits at n = {n} under other bounds",
    )


@_needs_true_lengthscale
def mode_right_of_truth(results: Tables, config: Config) -> Finding:
    """G5: is the mode usually above the truth, with over a third of the mass below it?"""
    modes, mass = results("gp/modes.csv")["mode"], results("gp/mass.csv")
    right = modes.dropna() > config["gp"]["lengthscale"]
    if len(right) < MIN_DATASETS or mass["datasets"].min() < 2:
        return not_tested(f"at least {MIN_DATASETS} datasets, and some with a mode near the truth")
    usually = above(right.mean(), 0.5, 0.5 / np.sqrt(len(right))).item()
    much = above(mass["mass_left"], 1 / 3, mass["mass_left_se"])
    shares = (f"{percent(at.mass_left)} ± {percent(at.mass_left_se)}" for at in mass.itertuples())
    return judge(
        fully=min(usually, much.min()),
        partly=max(usually, much.min()),
        measured=f"At n = {config['gp']['diagnostics']['profile_n']}, the mode is above the truth "
        f"in {percent(right.mean())} ± {percent(right.sem())} of {len(right)} datasets, which "
        f"leaves out {modes.isna().sum()} that show only noise and have no mode. Measured up to "
        f"{listed(f'{multiple:g}' for multiple in mass['range'])} times the truth, the mass below "
        f"the mode is {listed(shares)}.",
        fact=f"The mode is too long in {percent(right.mean(), 0)} of datasets, and "
        f"{spanned(percent(end, 0) for end in mass['mass_left'].agg(['min', 'max']))} of the mass "
        "is below the mode in the ranges that we measure",
        conclusions=(
            "so both halves of the claim hold",
            "so the mode is as claimed, and the mass is clearly under our limit of a third in "
            f"{how_many((much == FAILS).sum(), len(much), 'range')}"
            if usually == HOLDS
            else "so the mass is as claimed but the mode is not usually too long",
            "so neither half of the claim holds",
        ),
        need="more datasets in gp.diagnostics.datasets and gp.datasets",
    )


def towards_degeneracy(results: Tables, config: Config) -> Finding:
    """G8: as the lengthscale grows, does K's effective rank fall to the free estimate's rank?"""
    table = results("gp/degeneracy.csv")
    lengthscales, ranks = table[["lengthscale", "effective_rank"]].to_numpy().T
    free = table["estimate_rank"].max()
    if ranks.max() < free + 0.05:
        return not_tested("a length-scale at which the covariance is not yet degenerate")
    steadily = (np.diff(ranks) < 1e-9).all() and ranks[-1] < free + 0.01
    return judge(
        fully=HOLDS if steadily else FAILS,
        partly=HOLDS if ranks[-1] < ranks[0] else FAILS,
        measured=f"As the length-scale grows from {lengthscales[0]:g} to {lengthscales[-1]:g}, the "
        f"effective rank goes from {ranks[0]:.2f} to {ranks[-1]:.2f}.",
        fact=f"A growing length-scale takes the matrix's effective rank from {ranks[0]:.1f} to "
        f"{ranks[-1]:.1f}, where the free estimate has rank {free}",
        conclusions=(
            "so it moves steadily to that degeneracy",
            "so it nears that degeneracy, but not steadily or not all the way",
            "so it does not near that degeneracy",
        ),
    )


def _rises(values: pd.Series, errors: pd.Series) -> np.ndarray:
    """Return whether each step of a curve is upwards.

    The sizes share datasets and so are positively correlated, which makes these errors cautious.
    """
    return above(np.diff(values), 0, np.hypot(errors.to_numpy()[1:], errors.to_numpy()[:-1]))


@_needs_papers_fit
def sd_follows_mean(results: Tables, config: Config) -> Finding:
    """G9: do the sd and the mean move the same way from n = 1 to 3, and at each doubling?"""
    rows = _sizes(results, config)
    if not {1, *DOUBLINGS} <= set(rows.index):
        return _too_small(DOUBLINGS[-1])
    at = rows.loc[[1, *DOUBLINGS]]
    together = _rises(at["bias"], at["mean_se"]) * _rises(at["sd_log_lengthscale"], at["sd_se"])
    return judge(
        fully=together.min(),
        partly=most(together),
        measured=f"At n = {listed(at.index)}, the bias is {listed(fixed(b, 2) for b in at['bias'])}"
        f", and the sd is {listed(fixed(sd, 2) for sd in at['sd_log_lengthscale'])}.",
        fact="The standard deviation clearly rises or falls with the mean in "
        f"{how_many((together == HOLDS).sum(), len(together), 'step')} from 1 to "
        f"{DOUBLINGS[-1]} points",
        conclusions=(
            "so the two curves have the same trend",
            "but in another they move apart",
            "and in half of them or more they move apart",
        ),
        need=MORE,
    )


@_needs_papers_fit
@_needs_true_lengthscale
def bias_fades(results: Tables, config: Config) -> Finding:
    """G10: does the absolute bias fall at each doubling of n?"""
    rows = _sizes(results, config)
    if not set(DOUBLINGS) <= set(rows.index):
        return _too_small(DOUBLINGS[-1])
    at = rows.loc[DOUBLINGS]
    falls = -_rises(at["bias"].abs(), at["mean_se"])
    biases = (plus_minus(row.bias, row.mean_se, 3) for row in at.itertuples())
    return judge(
        fully=falls.min(),
        partly=most(falls),
        measured=f"At n = {listed(at.index)}, the bias is {listed(biases)}.",
        fact=f"The bias goes from {fixed(at['bias'].iloc[0], 2)} with {DOUBLINGS[0]} points to "
        f"{fixed(at['bias'].iloc[-1], 2)} with {DOUBLINGS[-1]}",
        conclusions=(
            "and it shrinks each time that the points are doubled",
            "but one doubling of the points makes it grow",
            "and most doublings of the points make it grow",
        ),
        need=MORE,
    )
