"""The rules of the oracle paper's claims, as code. claims.py states each rule in words.

Claims about means are judged on oracle/long_run.csv. A condition's estimates come from the same
runs, so where two are compared their standard errors are added, which can only overstate the error.
"""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from fitlimits.studies.oracle.simulation import CONDITION
from fitlimits.studies.reporting import counted, fixed, how_many, percent, plus_minus, spanned
from fitlimits.studies.verdict import (
    FAILS,
    HOLDS,
    UNDECIDED,
    Config,
    Finding,
    Tables,
    above,
    at_least,
    below,
    judge,
    most,
    not_tested,
)

PAPER_RANGE, PAPER_LOWER_BOUNDS, PAPER_RUNS = (0.71, 0.79), (1608, 1164), 900
NOISY, RELIABLE = 0.7, 0.85  # consistencies; the paper's are 0.65 and 0.9
CUBIC = {"link": "cubic", "accuracy": 0.75, "lapse": 0, "positive_rate": 0.5, "sd_ratio": 1}
LAPSING = CUBIC | {"link": "logistic", "lapse": 0.02}
MIN_RUNS = 10  # of a condition; with fewer, a standard error is itself too uncertain
ENOUGH = f"at least {MIN_RUNS} runs of each condition, whose bounds vary and do not always meet"
WITH_MODES = f"{ENOUGH}, and a beta estimate in every run"
MORE = "more runs in oracle.runs"


def usable_means(results: Tables, estimate: str = "beta") -> pd.DataFrame | None:
    """Return the long-run means by condition, with the bounds' `width`.

    Return None unless there are ENOUGH runs, and every condition has a mean of this `estimate`.
    """
    means, runs = results("oracle/long_run.csv").set_index(CONDITION), results("oracle/runs.csv")
    means["width"] = means["upper"] - means["lower"]
    varied = runs.groupby(CONDITION)["lower"].std().min() > 1e-9
    enough = runs["run"].nunique() >= MIN_RUNS and varied and means["width"].min() > 1e-9
    return means if enough and means[estimate].notna().all() else None


def explained_by_consistency(runs: pd.DataFrame) -> tuple[float, float]:
    """Return the size of beta's correlation with the measured consistency, as Fisher's z.

    It is the mean over the conditions of `runs`, and comes with its standard error. The share of
    variance that is explained is tanh(z)².
    """
    conditions = runs.groupby(CONDITION)
    correlations = [own["beta"].corr(own["consistency"]) for _, own in conditions]
    z = abs(np.arctanh(np.clip(correlations, -1 + 1e-12, 1 - 1e-12)).mean())
    return z, 1 / np.sqrt((conditions.size() - 3).sum())  # each z has the variance 1 / (runs − 3)


def computed_within_bounds(results: Tables, config: Config) -> Finding:
    """O1: is the computed deviance's long-run mean, which is known exactly, inside the bounds'?"""
    if (means := usable_means(results, "lower")) is None:
        return not_tested(ENOUGH)
    exact, errors = means["expected_deviance"], means[["lower_se", "upper_se"]].to_numpy()
    margins = np.column_stack([exact - means["lower"], means["upper"] - exact])
    inside = above(margins, 0, errors).min(axis=1)
    plain = results("oracle/summary.csv")
    seen = plain["computed"].between(plain["lower"], plain["upper"]).sum()
    conditions = counted(len(means), "condition")
    worst = plus_minus(abs(margins.min()), errors.flat[margins.argmin()], 1)
    worst += " inside" if margins.min() > 0 else " outside"
    return judge(
        fully=inside.min(),
        partly=most(inside),
        measured=f"At worst, the long-run mean is {worst} a bound. The plain means of our "
        f"runs, which the paper goes by, are inside in {seen} of {conditions}.",
        fact="In the long run, the mean deviance is clearly between the bounds in "
        f"{(inside == HOLDS).sum()} of {conditions}",
        conclusions=(
            "as the paper says",
            "but it is clearly outside them in at least one",
            "and in half of them or more it is clearly outside",
        ),
        need=MORE,
    )


def beta_always_within_bounds(results: Tables, config: Config) -> Finding:
    """O2: would as many runs as the paper's usually all have the estimate inside their bounds?"""
    runs, further = results("oracle/runs.csv"), results("oracle/exceptions.csv").sum()
    own = int(runs["beta"].count())
    own_outside = own - int(runs["beta"].between(runs["lower"], runs["upper"]).sum())
    estimated, outside = own + int(further["estimated"]), own_outside + int(further["outside"])
    if not estimated:
        return not_tested("runs in which the paper's recipe has a mode")
    # Clopper and Pearson's exact interval, since the count is small.
    low = betaincinv(outside, estimated - outside + 1, 0.025) if outside else 0.0
    high = betaincinv(outside + 1, estimated - outside, 0.975) if outside < estimated else 1.0
    least, greatest = (1 - np.array([high, low])) ** PAPER_RUNS
    return judge(
        fully=HOLDS if least > 0.5 else FAILS if greatest < 0.5 else UNDECIDED,
        partly=HOLDS if high < 0.05 else FAILS if low > 0.05 else UNDECIDED,
        measured=f"Of the runs that have an estimate, it is outside in {own_outside} of our "
        f"{own:,}, and in {further['outside']:,.0f} of {further['estimated']:,.0f} further ones. "
        "The range of the chance is a 95% interval.",
        fact=f"The estimate is outside the bounds in {how_many(outside, estimated, 'run')}, "
        f"so the chance that {PAPER_RUNS} runs hold no exception is "
        f"{spanned([percent(least, 0), percent(greatest, 0)])}",
        conclusions=(
            "and the paper's result is the usual one",
            "but the exceptions are under our limit of 5%",
            "and the exceptions are over our limit of 5%",
        ),
        need="more runs that have an estimate",
    )


def beta_less_biased(results: Tables, config: Config) -> Finding:
    """O3: is beta's mean absolute bias below the midline's, with an sd 0.8 to 1.25 times its?"""
    if (means := usable_means(results)) is None:
        return not_tested(WITH_MODES)
    bias = means[["beta", "midline"]].sub(means["expected_deviance"], axis=0).abs()
    gains, errors = bias["midline"] - bias["beta"], means["beta_se"] + means["midline_se"]
    gain_se = np.linalg.norm(errors) / len(errors)

    runs = results("oracle/runs.csv").set_index([*CONDITION, "run"])
    estimates = runs.assign(midline=(runs["lower"] + runs["upper"]) / 2)[["beta", "midline"]]
    squares = (estimates - estimates.groupby(CONDITION).transform("mean")) ** 2
    variances = squares.groupby("run").mean()  # independent from run to run
    ratio = np.sqrt(variances["beta"].mean() / variances["midline"].mean())
    relative = variances / variances.mean()
    log_ratio_se = (relative["beta"] - relative["midline"]).sem() / 2  # by the delta method
    similar = below(abs(np.log(ratio)), np.log(1.25), log_ratio_se).item()

    less_biased = above(gains.mean(), 0, gain_se).item()
    return judge(
        fully=min(less_biased, similar),
        partly=less_biased,
        measured="Averaged over conditions, the size of the midline's bias less that of the beta "
        f"estimate's is {plus_minus(gains.mean(), gain_se, 1)}. The estimate's sd over runs is "
        f"{plus_minus(ratio, ratio * log_ratio_se, 3)} times the midline's. The midline is clearly "
        f"the less biased in {(below(gains, 0, errors) == HOLDS).sum()} of "
        f"{counted(len(gains), 'condition')}.",
        fact=f"On average the beta estimate misses the deviance by {bias['beta'].mean():.1f} and "
        f"the midline misses it by {bias['midline'].mean():.1f}",
        conclusions=(
            "so the estimate is the less biased, and their variances are similar",
            "so the estimate is the less biased, but their variances differ",
            "so the estimate is not the less biased",
        ),
        need=MORE,
    )


def position_between_bounds(results: Tables, config: Config) -> Finding:
    """O4: are beta and the computed deviance over the midline when noisy, and under it when not?"""
    if (means := usable_means(results)) is None:
        return not_tested(WITH_MODES)
    levels = means.groupby("target_consistency")
    ends = levels.mean().iloc[[0, -1]]
    if ends.index[0] > NOISY or ends.index[1] < RELIABLE:
        return not_tested(f"consistencies from {NOISY} or less to {RELIABLE} or more")
    heights = ends[["beta", "expected_deviance"]].sub(ends["midline"], axis=0).to_numpy()
    errors = np.column_stack([ends["beta_se"] + ends["midline_se"], ends["midline_se"]])
    as_claimed = above(heights * [[1], [-1]], 0, errors / np.sqrt(levels.size().iloc[0]))
    noisy, reliable = (
        [percent(share, 0) for share in row] for row in 0.5 + heights / ends[["width"]].to_numpy()
    )
    return judge(
        fully=as_claimed.min(),
        partly=at_least(2, as_claimed),
        measured=f"At consistency {ends.index[0]:g}, the beta estimate is {noisy[0]} of the way "
        f"from the lower bound to the upper, and the exact deviance {noisy[1]}. At "
        f"{ends.index[1]:g}, they are at {reliable[0]} and {reliable[1]}.",
        fact=f"On the way from the lower bound to the upper, the estimate is at {noisy[0]} for "
        f"noisy observers and {reliable[0]} for reliable ones, and the oracle's deviance at "
        f"{noisy[1]} and {reliable[1]}",
        conclusions=(
            "so both cross the midline as the paper says",
            "so only some are on the side of the midline that the paper says",
            "so most are not on the side of the midline that the paper says",
        ),
        need=MORE,
    )


def beta_misses_observer(results: Tables, config: Config) -> Finding:
    """O5: is the gap between two observers' beta estimates small beside that of their deviances?"""
    models = config["oracle"]["models"]
    if CUBIC not in models or LAPSING not in models:
        return not_tested("the paper's cubic and lapsing observers")
    if (means := usable_means(results)) is None:
        return not_tested(WITH_MODES)
    numbers = models.index(CUBIC) + 1, models.index(LAPSING) + 1
    cubic, lapsing = (means.loc[number] for number in numbers)
    gap, true_gap = (cubic - lapsing)[["beta", "expected_deviance"]].abs().mean()
    error = np.linalg.norm([cubic["beta_se"], lapsing["beta_se"]]) / len(cubic)
    return judge(
        fully=below(gap, true_gap / 4, error).item(),
        partly=below(gap, true_gap / 2, error).item(),
        measured=f"Averaged over consistencies, the exact deviances of observers {numbers[0]} and "
        f"{numbers[1]} differ by {true_gap:.1f}, and the long-run means of their beta estimates by "
        f"{plus_minus(gap, error, 1)}.",
        fact=f"The two observers' true deviances differ by {true_gap:.1f} and their beta estimates "
        f"by {gap:.1f}",
        conclusions=(
            "so the estimate sees under a quarter of the difference",
            "so the estimate sees over a quarter of the difference, but under half",
            "so the estimate sees over half of the difference",
        ),
        need=MORE,
    )


def sampling_range(results: Tables, config: Config) -> Finding:
    """O6: do the two ranges of the paper's worked example match, to the digits that it prints?"""
    table = results("oracle/sampling_range.csv")
    consistency, lower = table["consistency"].to_numpy(), table["rounded_lower"].to_numpy()
    first = below(np.abs(consistency - PAPER_RANGE), 0.005).min()
    second = below(np.abs(lower - PAPER_LOWER_BOUNDS), 1).min()
    return judge(
        fully=min(first, second),
        partly=max(first, second),
        measured="By the binomial distribution, without simulation, the measured consistency runs "
        f"from {consistency[0]:.4f} to {consistency[1]:.4f}, which is rounded to two digits for "
        f"the bound. Without rounding, the bound runs from {table['lower'].min():.0f} to "
        f"{table['lower'].max():.0f}.",
        fact=f"We get {consistency[0]:.2f} to {consistency[1]:.2f} for the consistency and "
        f"{lower[1]:.0f} to {lower[0]:.0f} for the bound",
        conclusions=(
            "so both ranges match",
            f"so only the {'first' if first == HOLDS else 'second'} range matches",
            "so neither range matches",
        ),
    )


def bounds_are_attained(results: Tables, config: Config) -> Finding:
    """O7: are the bounds ordered, equal at the ends, and equal to the extreme observers' sums?"""
    table = results("oracle/bounds.csv")
    gap = (table["upper"] - table["lower"]).to_numpy()
    formula_of_sum = {
        "{}_law_consistency": "consistency",
        "{}_law_deviance": "{}",
        "{}_law_model_consistency": "{}_model_consistency",
    }
    miss = max(
        (table[summed.format(side)] - table[formula.format(side)]).abs().max()
        for side in ("lower", "upper")
        for summed, formula in formula_of_sum.items()
    )
    ends = np.abs(gap[[0, -1]]).max()
    parts = np.where([gap[1:-1].min() > 0, ends < 1e-9, miss < 1e-9], HOLDS, FAILS)

    def agreement(error: float) -> str:
        return "agree to nine decimal places" if error < 1e-9 else f"differ by up to {error:.2g}"

    return judge(
        fully=parts.min(),
        partly=most(parts),
        measured=f"Between the ends, the upper bound exceeds the lower by at least "
        f"{fixed(gap[1:-1].min(), 4)} a trial. At the ends the two {agreement(ends)}. The "
        f"extreme observers and the formulas {agreement(miss)}.",
        fact=f"We checked the formulas by direct arithmetic at {len(table)} consistencies",
        conclusions=(
            "and all three parts of the claim hold",
            "and one of the claim's three parts fails",
            "and two or more of the claim's three parts fail",
        ),
    )


def beta_parallel_to_bounds(results: Tables, config: Config) -> Finding:
    """O8: from observer to observer, does beta keep its distance from each bound?"""
    if (means := usable_means(results)) is None or means.index.unique("model").size < 2:
        return not_tested(f"two or more observers, {WITH_MODES}")
    ranges, errors = [], []
    for _, level in means.groupby("target_consistency"):
        for bound in "lower", "upper":
            distance = (level["beta"] - level[bound]) / level["width"].mean()
            error = (level["beta_se"] + level[f"{bound}_se"]) / level["width"].mean()
            ranges.append(np.ptp(distance))
            errors.append(np.hypot(error[distance.idxmin()], error[distance.idxmax()]))
    parallel, worst = below(ranges, 0.1, errors), np.argmax(ranges)
    return judge(
        fully=parallel.min(),
        partly=most(parallel),
        measured="At one consistency, the long-run distance from the beta estimate to a bound "
        f"differs between observers by at most {percent(ranges[worst])} ± {percent(errors[worst])} "
        "of the distance between the bounds.",
        fact="From one observer to another, the estimate's distance from a bound changes by at "
        f"most {percent(ranges[worst])} of the gap between the bounds",
        conclusions=(
            "which is clearly inside our limit of 10%",
            "which is over our limit of 10%, although most comparisons are inside it",
            "and half of the comparisons or more are over our limit of 10%",
        ),
        need=MORE,
    )


def beta_rests_on_consistency(results: Tables, config: Config) -> Finding:
    """O9: what share of beta's variance over runs does the measured consistency explain?"""
    if usable_means(results) is None:
        return not_tested(WITH_MODES)
    z, error = explained_by_consistency(results("oracle/runs.csv"))
    low, explained, high = np.tanh(np.maximum(z + np.array([-1.96, 0, 1.96]) * error, 0)) ** 2
    return judge(
        fully=above(z, np.arctanh(np.sqrt(0.9)), error).item(),
        partly=above(z, np.arctanh(np.sqrt(0.5)), error).item(),
        measured="Within a condition, the squared correlation between a run's beta estimate and "
        f"its measured consistency is {percent(explained, 2)}, with a 95% interval from "
        f"{percent(low, 2)} to {percent(high, 2)}.",
        fact=f"Chance in the measured consistency explains {percent(explained, 2)} of the "
        "estimate's variance from run to run",
        conclusions=(
            "which is over our limit of 90%",
            "which is over half, but under our limit of 90%",
            "so most of the noise has another source",
        ),
        need=MORE,
    )


def prior_is_harmless(results: Tables, config: Config) -> Finding:
    """O10: does the prior make a mode likelier with little data, and drop out with much?"""
    table = results("oracle/prior.csv")
    little, much = table.iloc[0], table.iloc[-1]
    influence = abs(much["beta"] / much["maximum_likelihood"] - 1)
    removes = below(little["no_mode_share"], little["no_maximum_share"]).item()
    vanishes = below(influence, 0.01).item()
    return judge(
        fully=min(removes, vanishes),
        partly=max(removes, vanishes),
        measured="The shares of experiments are exact sums over all outcomes. With "
        f"{much['repeated_stimuli']:.0f} repeated stimuli, the estimate for one trial is "
        f"{much['beta']:.4f}, and without any prior {much['maximum_likelihood']:.4f}.",
        fact=f"The prior changes the estimate by {percent(influence, 2)} with much data, and with "
        f"{little['repeated_stimuli']:.0f} repeated stimuli {percent(little['no_mode_share'], 0)} "
        f"of experiments have no mode, against {percent(little['no_maximum_share'], 0)} without it",
        conclusions=(
            "so both halves of the claim hold",
            "so its influence does vanish, but it brings more degeneracy than it removes"
            if vanishes == HOLDS
            else "so it removes degeneracies, but its influence stays",
            "so neither half of the claim holds",
        ),
    )
