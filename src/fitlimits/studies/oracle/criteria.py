"""The rules of the oracle paper's claims, as code. claims.py states each rule in words.

Claims about means are judged on oracle/long_run.csv. A condition's estimates come from the same
runs, so where two are compared their standard errors are added, which can only overstate the error.
"""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from fitlimits.studies.oracle.simulation import CONDITION
from fitlimits.studies.reporting import fixed, how_many, percent, plus_minus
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
CUBIC = {"link": "cubic", "accuracy": 0.75, "lapse": 0, "positive_rate": 0.5}
LAPSING = CUBIC | {"link": "logistic", "lapse": 0.02}
MIN_RUNS = 10  # of a condition; with fewer, a standard error is itself too uncertain
ENOUGH = f"at least {MIN_RUNS} runs of each condition, whose bounds vary and do not always meet"
MORE = "more runs in oracle.runs"


def _long_run(results: Tables) -> pd.DataFrame | None:
    """Return the long-run means by condition, with the bounds' `width`, if there are ENOUGH."""
    means, runs = results("oracle/long_run.csv").set_index(CONDITION), results("oracle/runs.csv")
    means["width"] = means["upper"] - means["lower"]
    varied = runs.groupby(CONDITION)[["beta", "lower"]].std().min(axis=None) > 1e-9
    enough = runs["run"].nunique() >= MIN_RUNS and varied and means["width"].min() > 1e-9
    return means if enough else None


def computed_within_bounds(results: Tables, config: Config) -> Finding:
    """O1: is the computed deviance's long-run mean, which is known exactly, inside the bounds'?"""
    if (means := _long_run(results)) is None:
        return not_tested(ENOUGH)
    exact, errors = means["expected_deviance"], means[["lower_se", "upper_se"]].to_numpy()
    margins = np.column_stack([exact - means["lower"], means["upper"] - exact])
    inside = above(margins, 0, errors).min(axis=1)
    plain = results("oracle/summary.csv")
    seen = plain["computed"].between(plain["lower"], plain["upper"]).sum()
    return judge(
        fully=inside.min(),
        partly=most(inside),
        measured="The long-run mean's smallest margin inside a bound is "
        f"{plus_minus(margins.min(), errors.flat[margins.argmin()], 1)}. The plain means of our "
        f"runs, which are far noisier, are inside in {how_many(seen, len(plain), 'conditions')}.",
        fact="In the long run, the mean deviance is clearly between the bounds in "
        + how_many((inside == HOLDS).sum(), len(inside), "conditions"),
        conclusions=(
            "as the paper says",
            "but it is clearly outside them in another",
            "and in half of them or more it is clearly outside",
        ),
        need=MORE,
    )


def beta_always_within_bounds(results: Tables, config: Config) -> Finding:
    """O2: in what share of single runs is the beta estimate outside that run's bounds?"""
    runs = results("oracle/runs.csv")
    inside = int(runs["beta"].between(runs["lower"], runs["upper"]).sum())
    outside = len(runs) - inside
    # Clopper and Pearson's exact interval, since the count is small.
    low = betaincinv(outside, inside + 1, 0.025) if outside else 0.0
    high = betaincinv(outside + 1, inside, 0.975) if inside else 1.0
    return judge(
        fully=FAILS if outside else HOLDS if inside >= PAPER_RUNS else UNDECIDED,
        partly=HOLDS if high < 0.05 else FAILS if low > 0.05 else UNDECIDED,
        measured=f"It is outside in {percent(outside / len(runs))} of runs, with a 95% interval "
        f"from {percent(low)} to {percent(high)}.",
        fact=f"The estimate is outside the bounds in {how_many(outside, len(runs), 'runs')}",
        conclusions=(
            "as in the paper",
            "so it is nearly always between them, but not always",
            "which is over our limit of 5%",
        ),
        need=MORE,
    )


def beta_less_biased(results: Tables, config: Config) -> Finding:
    """O3: is beta's absolute bias below the midline's, with an sd that is 0.8 to 1.25 times its?"""
    if (means := _long_run(results)) is None:
        return not_tested(ENOUGH)
    bias = means[["beta", "midline"]].sub(means["expected_deviance"], axis=0).abs()
    gains, errors = bias["midline"] - bias["beta"], means["beta_se"] + means["midline_se"]
    gain_se = np.linalg.norm(errors) / len(errors)
    better = above(gains, 0, errors)

    runs = results("oracle/runs.csv").set_index([*CONDITION, "run"])
    estimates = runs.assign(midline=(runs["lower"] + runs["upper"]) / 2)[["beta", "midline"]]
    squares = (estimates - estimates.groupby(CONDITION).transform("mean")) ** 2
    variances = squares.groupby("run").mean()  # independent from run to run
    ratio = np.sqrt(variances["beta"].mean() / variances["midline"].mean())
    relative = variances / variances.mean()
    log_ratio_se = (relative["beta"] - relative["midline"]).sem() / 2  # by the delta method
    similar = below(abs(np.log(ratio)), np.log(1.25), log_ratio_se).item()

    on_average = min(above(gains.mean(), 0, gain_se).item(), similar)
    worse = how_many((better == FAILS).sum(), len(better), "conditions")
    return judge(
        fully=min(on_average, better.min()),
        partly=on_average,
        measured="Averaged over conditions, the beta estimate's long-run mean is closer to the "
        f"exact deviance than the midline's by {plus_minus(gains.mean(), gain_se, 1)}. Its sd over "
        f"runs is {plus_minus(ratio, ratio * log_ratio_se, 3)} times the midline's. The midline is "
        f"clearly closer in {worse}.",
        fact=f"On average the beta estimate misses the deviance by {bias['beta'].mean():.0f} and "
        f"the midline misses it by {bias['midline'].mean():.0f}",
        conclusions=(
            "and the beta estimate is the closer in every condition, with a similar variance",
            f"with a similar variance, but the midline is the closer in {worse}",
            "so it is not the less biased" if similar != FAILS else "but their variances differ",
        ),
        need=MORE,
    )


def position_between_bounds(results: Tables, config: Config) -> Finding:
    """O4: are beta and the computed deviance over the midline when noisy, and under it when not?"""
    if (means := _long_run(results)) is None:
        return not_tested(ENOUGH)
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
        f"from the lower bound to the upper, and the computed deviance {noisy[1]}. At "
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
    if (means := _long_run(results)) is None:
        return not_tested(ENOUGH)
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
        fact=f"The two observers' true deviances differ by {true_gap:.0f} and their beta estimates "
        f"by {gap:.1f}",
        conclusions=(
            "so the estimate cannot tell them apart",
            "so the estimate sees some of the difference, but under half",
            "so the estimate does tell them apart",
        ),
        need=MORE,
    )


def sampling_range(results: Tables, config: Config) -> Finding:
    """O6: do the two ranges of the paper's worked example match, to the digits that it prints?"""
    table = results("oracle/sampling_range.csv")
    consistency, lower = table["consistency"].to_numpy(), table["lower"].to_numpy()
    first = below(np.abs(consistency - PAPER_RANGE), 0.005).min()
    second = below(np.abs(lower - PAPER_LOWER_BOUNDS), 1).min()
    return judge(
        fully=min(first, second),
        partly=max(first, second),
        measured="By the binomial distribution, without simulation, the measured consistency runs "
        f"from {consistency[0]:.4f} to {consistency[1]:.4f}, and the lower bound from "
        f"{lower[1]:.0f} to {lower[0]:.0f}.",
        fact=f"We get {consistency[0]:.2f} to {consistency[1]:.2f} for the consistency and "
        f"{lower[1]:.0f} to {lower[0]:.0f} for the bound",
        conclusions=(
            "so both ranges match",
            "so only the first range matches, since the paper rounds it before working out the "
            "second"
            if first == HOLDS
            else "so only the second range matches",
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
    if (means := _long_run(results)) is None or means.index.unique("model").size < 2:
        return not_tested(f"two or more observers, and {ENOUGH}")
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
    if _long_run(results) is None:
        return not_tested(ENOUGH)
    conditions = results("oracle/runs.csv").groupby(CONDITION)
    correlations = [own["beta"].corr(own["consistency"]) for _, own in conditions]
    # Fisher's z has the variance 1 / (runs − 3), whatever the correlation.
    z = abs(np.arctanh(np.clip(correlations, -1 + 1e-12, 1 - 1e-12)).mean())
    error = 1 / np.sqrt((conditions.size() - 3).sum())
    low, explained, high = np.tanh(np.maximum(z + np.array([-1.96, 0, 1.96]) * error, 0)) ** 2
    return judge(
        fully=above(z, np.arctanh(np.sqrt(0.9)), error).item(),
        partly=above(z, np.arctanh(np.sqrt(0.5)), error).item(),
        measured="Within a condition, the squared correlation between a run's beta estimate and "
        f"its measured consistency is {explained:.4f}, with a 95% interval from {low:.4f} to "
        f"{high:.4f}.",
        fact=f"Chance in the measured consistency explains {percent(explained, 2)} of the "
        "estimate's variance from run to run",
        conclusions=(
            "so it is nearly the only source of noise",
            "so it is the main source of noise, but not the only one that matters",
            "so most of the noise has another source",
        ),
        need=MORE,
    )


def prior_is_harmless(results: Tables, config: Config) -> Finding:
    """O10: does the prior settle the estimate with little data, and drop out with much?"""
    table = results("oracle/prior.csv")
    little, much = table.iloc[0], table.iloc[-1]
    shift = abs(little["wide_estimate"] / little["estimate"] - 1)
    influence = abs(much["estimate"] / much["maximum_likelihood"] - 1)
    settles, vanishes = below([shift, influence], 0.01)
    return judge(
        fully=min(settles, vanishes),
        partly=max(settles, vanishes),
        measured=f"With {little['repeated_stimuli']:.0f} repeated stimuli, the estimate for one "
        f"trial moves from {little['estimate']:.3f} to {little['wide_estimate']:.3f} when the "
        f"prior's range is widened. With {much['repeated_stimuli']:.0f} it is "
        f"{much['estimate']:.4f}, and without any prior {much['maximum_likelihood']:.4f}.",
        fact=f"The prior changes the estimate by {percent(influence, 2)} with much data, and "
        f"cutting the prior off elsewhere changes it by {percent(shift, 0)} with little",
        conclusions=(
            "so both halves of the claim hold",
            "so its influence does vanish, but a small experiment's estimate is not well defined"
            if vanishes == HOLDS
            else "so a small experiment's estimate is well defined, but the influence stays",
            "so neither half of the claim holds",
        ),
    )
