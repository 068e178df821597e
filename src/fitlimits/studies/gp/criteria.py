"""The rules of the supplement's claims, as code. claims.py states each rule in words."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from fitlimits.studies.gp.large_sample import FEW, MANY
from fitlimits.studies.gp.summary import bias_by_size
from fitlimits.studies.reporting import fixed, how_many, listed, percent, plus_minus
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


def _sizes(results: Tables, config: Config) -> pd.DataFrame:
    """Return the rows of `bias_by_size` that have enough datasets to trust a standard error."""
    tables = results("gp/summary.csv"), results("gp/large_sample.csv")
    rows = bias_by_size(*tables, config["gp"]["lengthscale"])
    return rows[rows["datasets"] >= MIN_DATASETS]


def _too_small(n: int) -> Finding:
    return not_tested(f"at least {MIN_DATASETS} datasets that are fitted up to n = {n}")


@_needs_true_lengthscale
def overestimated(results: Tables, config: Config) -> Finding:
    """G1: is the bias positive at each small n?"""
    rows = _sizes(results, config)
    small = rows.loc[SMALL_N[0] : SMALL_N[1]]
    if small.empty:
        return _too_small(SMALL_N[0])
    too_long = above(small["bias"], 0, small["mean_se"])
    n = small["bias"].abs().idxmax()
    worst, two = small.loc[n], rows.loc[2]
    return judge(
        fully=too_long.min(),
        partly=most(too_long),
        measured=f"Over {worst['datasets']:,.0f} datasets the bias is largest at n = {n}, where it "
        f"is {plus_minus(worst['bias'], worst['mean_se'], 2)}. There "
        f"{percent(worst['runaway_share'], 0)} of fits run away, and the median is off by only "
        f"{fixed(worst['median_bias'], 2)}. At n = 2, which is too few points to fit three "
        f"parameters and so is left out, the bias is {plus_minus(two['bias'], two['mean_se'], 2)}.",
        fact=f"From {small.index[0]} to {small.index[-1]} points, the mean is clearly above the "
        f"truth at {how_many((too_long == HOLDS).sum(), len(small), 'sizes')}",
        conclusions=(
            "as the paper says",
            "but it is clearly below the truth at another",
            "and at half of them or more it is clearly below",
        ),
        need=MORE,
    )


@_needs_true_lengthscale
def negligible_past_twenty(results: Tables, config: Config) -> Finding:
    """G2: is the absolute bias under NEGLIGIBLE at each n over 20?"""
    rows = _sizes(results, config).loc[21:]
    if rows.empty:
        return _too_small(21)
    negligible = below(rows["bias"].abs(), NEGLIGIBLE, rows["mean_se"])
    n = rows["bias"].abs().idxmax()
    worst = rows.loc[n]
    return judge(
        fully=negligible.min(),
        partly=most(negligible),
        measured=f"From n = 21 to {rows.index[-1]}, the bias is largest at n = {n}, where it is "
        f"{plus_minus(worst['bias'], worst['mean_se'], 3)} over {worst['datasets']:,.0f} datasets.",
        fact="Past 20 points, the mean length-scale is at most "
        f"{percent(abs(np.expm1(worst['bias'])))} from the truth",
        conclusions=(
            "which is clearly inside our limit of about 10%",
            "which is over our limit of about 10%, although most sizes are inside it",
            "and at half of the sizes or more it is over our limit of about 10%",
        ),
        need=f"{MORE} and gp.datasets",
    )


@_needs_true_lengthscale
def hundred_is_enough(results: Tables, config: Config) -> Finding:
    """G3: how often is the mean curve of 100 datasets close to that of 1000?"""
    gaps, rows = results("gp/hundreds.csv")["gap"], _sizes(results, config).loc[2:]
    if gaps.empty or rows.empty:
        return not_tested(f"at least {MANY} datasets in gp.diagnostics.large_sample, and n over 1")
    n = rows["bias"].abs().idxmax()
    height, height_se = abs(rows.loc[n, "bias"]), rows.loc[n, "mean_se"]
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
        "include them. The largest gap between the two mean curves has a median of "
        f"{gaps.median():.2f}, where the largest bias is {height:.2f}. The gap is under a quarter "
        "of that bias in "
        f"{percent(close, 0)} ± {percent(close_se, 0)} of the sets, and under half in "
        f"{percent(rough, 0)} ± {percent(rough_se, 0)}.",
        fact=f"The two curves stay within a quarter of the largest bias of each other in "
        f"{percent(close, 0)} of tries, and within half of it in {percent(rough, 0)}",
        conclusions=(
            "so close agreement is the usual outcome",
            "so they usually look alike, but close agreement takes luck",
            "so they usually differ",
        ),
        need=MORE,
    )


def sd_reaches_seven(results: Tables, config: Config) -> Finding:
    """G4: does the largest sd round to 7, under our bounds or between other bounds?"""
    rows = _sizes(results, config)
    if len(rows) < SMALL_N[0]:
        return _too_small(SMALL_N[0])
    n = rows["sd_log_lengthscale"].idxmax()
    peak, error = rows.loc[n, ["sd_log_lengthscale", "sd_se"]]
    measured = (
        "At n = 1 nothing can be fitted, so every dataset keeps the starting value and the sd is "
        f"0. It peaks at {plus_minus(peak, error, 2)}, at n = {n}."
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
            "not 7, but it can reach 7 if runaway fits are stopped elsewhere, and the paper does "
            "not say where it stops them",
            "and it misses 7 on the same side wherever we stop the runaway fits",
        ),
        need=f"more datasets in gp.diagnostics, with refits at n = {n} under other bounds",
    )


@_needs_true_lengthscale
def mode_right_of_truth(results: Tables, config: Config) -> Finding:
    """G5: is the mode usually above the truth, with over a third of the mass below it?"""
    right = results("gp/modes.csv")["mode"] > config["gp"]["lengthscale"]
    mass = results("gp/mass.csv")
    if len(right) < MIN_DATASETS or mass["datasets"].min() < 2:
        return not_tested(f"at least {MIN_DATASETS} datasets, and some with a mode near the truth")
    usually = above(right.mean(), 0.5, 0.5 / np.sqrt(len(right))).item()
    much = above(mass["mass_left"], 1 / 3, mass["mass_left_se"])
    shares = (f"{percent(at.mass_left)} ± {percent(at.mass_left_se)}" for at in mass.itertuples())
    return judge(
        fully=min(usually, much.min()),
        partly=max(usually, much.min()),
        measured=f"At n = {config['gp']['diagnostics']['profile_n']}, the mode is above the truth "
        f"in {percent(right.mean())} ± {percent(right.sem())} of {len(right)} datasets. Measured "
        f"up to {listed(f'{multiple:g}' for multiple in mass['range'])} times the truth, the mass "
        f"below the mode is {listed(shares)}.",
        fact=f"The mode is too long in {percent(right.mean(), 0)} of datasets, and "
        f"{percent(mass['mass_left'].min(), 0)} to {percent(mass['mass_left'].max(), 0)} of the "
        "mass is below the mode, depending on how far out it is measured",
        conclusions=(
            "so both halves of the claim hold",
            "so the mode is as claimed but the mass does not always reach our limit of a third"
            if usually == HOLDS
            else "so the mass is as claimed but the mode is not usually too long",
            "so neither half of the claim holds",
        ),
        need="more datasets in gp.diagnostics.datasets and gp.datasets",
    )


def towards_degeneracy(results: Tables, config: Config) -> Finding:
    """G8: as the lengthscale grows, does K fall to rank one, and turn towards the free estimate?"""
    table = results("gp/degeneracy.csv")
    first, last, ranks = table.iloc[0], table.iloc[-1], table["effective_rank"].to_numpy()
    if ranks.max() < 1.05:
        return not_tested("a length-scale at which the covariance is not yet of rank one")
    collapses = HOLDS if (np.diff(ranks) < 1e-9).all() and ranks[-1] < 1.01 else FAILS
    # A cosine lies between 0 and 1, so the difference of two has an sd of at most 1.
    error = 1 / np.sqrt(len(results("gp/modes.csv")))
    approaches = above(last["alignment"], first["alignment"], error).item()
    return judge(
        fully=min(collapses, approaches),
        partly=max(collapses, approaches),
        measured=f"As the length-scale grows from {first['lengthscale']:g} to "
        f"{last['lengthscale']:g}, the effective rank goes from {ranks[0]:.2f} to {ranks[-1]:.2f}. "
        f"The free estimate has rank {table['estimate_rank'].max()}. The cosine between the two "
        f"matrices goes from {first['alignment']:.2f} to {last['alignment']:.2f}, where 1 is the "
        "same direction and 0 is a right angle.",
        fact=f"A long length-scale takes the matrix's effective rank to {ranks[-1]:.1f}, and its "
        f"likeness (cosine) to the free estimate from {first['alignment']:.2f} to "
        f"{last['alignment']:.2f}",
        conclusions=(
            "so it collapses and moves towards that estimate",
            "so it collapses as the paper says, but away from that estimate and not towards it"
            if collapses == HOLDS
            else "so it moves towards that estimate, but does not collapse",
            "so it neither collapses nor moves towards that estimate",
        ),
        need="more datasets in gp.diagnostics.datasets and gp.datasets",
    )


def _rises(values: pd.Series, errors: pd.Series) -> np.ndarray:
    """Return whether each step of a curve is upwards.

    The sizes share datasets and so are positively correlated, which makes these errors cautious.
    """
    return above(np.diff(values), 0, np.hypot(errors.to_numpy()[1:], errors.to_numpy()[:-1]))


def sd_follows_mean(results: Tables, config: Config) -> Finding:
    """G9: do the sd and the mean move the same way from n = 1 to 3, and at each doubling?"""
    rows = _sizes(results, config)
    if DOUBLINGS[-1] not in rows.index:
        return _too_small(DOUBLINGS[-1])
    at = rows.loc[[1, *DOUBLINGS]]
    together = _rises(at["bias"], at["mean_se"]) * _rises(at["sd_log_lengthscale"], at["sd_se"])
    return judge(
        fully=together.min(),
        partly=most(together),
        measured=f"At n = {listed(at.index)}, the bias is {listed(fixed(b, 2) for b in at['bias'])}"
        f", and the sd is {listed(fixed(sd, 2) for sd in at['sd_log_lengthscale'])}. The mean "
        f"peaks at n = {rows['bias'].idxmax()} and the sd at n = "
        f"{rows['sd_log_lengthscale'].idxmax()}. At n = 2, which is left out as in G1, the bias is "
        f"{fixed(rows.loc[2, 'bias'], 2)} and the sd {rows.loc[2, 'sd_log_lengthscale']:.2f}.",
        fact="The standard deviation clearly rises or falls with the mean in "
        f"{how_many((together == HOLDS).sum(), len(together), 'steps')} from 1 to "
        f"{DOUBLINGS[-1]} points",
        conclusions=(
            "so the two curves have the same trend",
            "but in another they move apart",
            "and in half of them or more they move apart",
        ),
        need=MORE,
    )


@_needs_true_lengthscale
def bias_fades(results: Tables, config: Config) -> Finding:
    """G10: does the absolute bias fall at each doubling of n?"""
    rows = _sizes(results, config)
    if DOUBLINGS[-1] not in rows.index:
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
