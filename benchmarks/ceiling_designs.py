"""Measure `ceiling`'s coverage and false alarms on simulated tables whose reading matters.

The `power` study scores responses. These designs go through the whole command: staircases,
time-outs, rounded predictions, many options, psychometric functions, unnamed stimuli, and a
criterion that need not average out.

Usage: python benchmarks/ceiling_designs.py [RUNS [SEED [PART OF A DESIGN'S NAME]]]
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import entr, expit, ndtr, ndtri, softmax, xlogy

import fitlimits
from fitlimits.seeds import generator

LEAST_COVERAGE, MOST_ALARMS = 0.92, 0.07
TRIALS = {"stimulus": "id", "response": "y", "predictions": "true,model"}
COUNTS = {"passes": "n", "positives": "k", "predictions": "true,model"}

Row = dict[str, float]
Rng = np.random.Generator


def deviance(mu: np.ndarray, p: np.ndarray) -> float:
    """Return the expected deviance on one trial of predictions p, for two options."""
    return float(-2 * np.mean(xlogy(mu, p) + xlogy(1 - mu, 1 - p)))


def held(interval: list[float] | None, truth: float) -> float:
    return float(interval[0] <= truth <= interval[1]) if interval else np.nan


def judged(result: Any, mu: np.ndarray, model: np.ndarray) -> Row:
    """Check a result against the truth, where `mu` and `model` are those of typical trials."""
    oracle, chance = deviance(mu, mu), 2 * np.log(2)
    true = result["models"]["true"]
    row = {
        "alarms": true["gap_p"] < 0.05,
        "power": result["models"]["model"]["gap_p"] < 0.05,
        "lost trials": bool(result.get("unused")),
        "no share": not true["variance_share_interval"],
        "share under 0": (true["variance_share_interval"] or [0])[0] < 0,
        "covers ceiling": held(result["per_trial"]["bounds_interval"], oracle),
    }
    for name, p in ("true", mu), ("model", model):
        score, gap = result["models"][name], deviance(mu, p) - oracle
        share = 1 - np.mean((mu - p) ** 2) / mu.var()
        row[f"covers {name} variance share"] = held(score["variance_share_interval"], share)
        row[f"covers {name} share"] = held(score["share_interval"], 1 - gap / (chance - oracle))
        row[f"covers {name} gap"] = held(score["gap_interval"], gap * result["trials"])
    return row


def staircase(trials: int, step: float, rng: Rng) -> Row:
    """Go down a step after each yes, and up after each no."""
    levels, answers = [round(4 / step)], []
    for luck in rng.random(trials):
        answers.append(int(luck < ndtr(levels[-1] * step)))
        levels.append(levels[-1] + 1 - 2 * answers[-1])
    x = step * np.array(levels[:-1])
    table = pd.DataFrame({"id": x, "y": answers, "true": ndtr(x), "model": ndtr(x / 2)})
    return judged(fitlimits.ceiling(table, fixed_stimuli=True, **TRIALS)[0], ndtr(x), ndtr(x / 2))


def time_outs(
    stimuli: int,
    passes: int,
    rng: Rng,
    most: float = 0.35,
    weights: tuple[float, float] = (0.85, 0),
    bias: float = 0,
) -> Row:
    """Lose up to the share `most` of a stimulus's trials: the more, the nearer its μ is to a half.

    The model has these `weights` for a major and a minor feature, and lacks the observer's `bias`.
    """
    features = rng.normal(0, [[2], [1]], (2, 50_000))
    mu, model = expit(features.sum(0) + bias), expit(np.dot(weights, features))
    answered = 1 - 4 * most * mu * (1 - mu)
    ids = np.concatenate([rng.permutation(stimuli) for _ in range(passes)])
    y = np.where(rng.random(len(ids)) < answered[ids], rng.binomial(1, mu[ids]), np.nan)
    table = pd.DataFrame({"id": ids, "y": y, "true": mu[ids], "model": model[ids]})
    typical = rng.random(len(mu)) < answered
    return judged(fitlimits.ceiling(table, **TRIALS)[0], mu[typical], model[typical])


def autoregressive(trials: int, sd: float, memory: int, rng: Rng) -> np.ndarray:
    """Return a stationary criterion that forgets over `memory` trials."""
    steps, kept = rng.normal(0, sd, trials), 1 - 1 / memory
    steps[1:] *= np.sqrt(1 - kept**2)
    return lfilter([1], [1, -kept], steps)


def wandering(stimuli: int, sd: float, memory: int, long_run: bool, rng: Rng) -> Row:
    """Repeat each block of 25 stimuli at once, under a stationary autoregressive criterion.

    The truth is μ averaged over this session's criteria, or over those of the `long_run`.
    """
    seen, hidden = rng.normal(0, [[2], [1]], (2, 10_000))
    levels = (np.arange(30) + 0.5) / 30
    ids = np.arange(stimuli).reshape(-1, 25).repeat(2, axis=0).ravel()
    criterion = autoregressive(len(ids), sd, memory, rng)
    states = sd * ndtri(levels) if long_run else np.quantile(criterion, levels)
    mu, model = (expit(odds[:, None] + states).mean(1) for odds in (seen + hidden, 0.85 * seen))
    y = rng.binomial(1, expit((seen + hidden)[ids] + criterion))
    table = pd.DataFrame({"id": ids, "y": y, "true": mu[ids], "model": model[ids]})
    return judged(fitlimits.ceiling(table, **TRIALS)[0], mu, model)


def in_blocks(stimuli: int, passes: int, sizes: tuple[int, int], memory: int, rng: Rng) -> Row:
    """Finish each block of so many stimuli before the next, and lose 3% of the trials.

    The criterion has an sd of 0.8. It is autoregressive or, with no `memory`, new in each block.
    """
    seen, hidden = rng.normal(0, [[2], [1]], (2, 10_000))
    block = np.arange(stimuli).repeat(rng.integers(*sizes, stimuli, endpoint=True))[:stimuli]
    ids, nth = np.divmod(rng.permutation(stimuli * passes), passes)
    ids = ids[np.lexsort((nth, block[ids]))]
    criterion = rng.normal(0, 0.8, stimuli)[block[ids]]
    if memory:
        criterion = autoregressive(len(ids), 0.8, memory, rng)
    states = np.quantile(criterion, (np.arange(30) + 0.5) / 30)
    mu, model = (expit(odds[:, None] + states).mean(1) for odds in (seen + hidden, 0.85 * seen))
    y = rng.binomial(1, expit((seen + hidden)[ids] + criterion))
    table = pd.DataFrame({"id": ids, "y": y, "true": mu[ids], "model": model[ids]}).reset_index()
    kept = table[rng.random(len(y)) > 0.03]
    return judged(fitlimits.ceiling(kept, order="index", **TRIALS)[0], mu, model)


def rounded(decimals: int, rng: Rng) -> Row:
    """Compare the true model with a bolder one, as saved and as computed."""
    odds = rng.normal(0, 2.5, 50_000)
    mu, bold = expit(odds), expit(1.6 * odds)
    exact = pd.DataFrame({"n": 2, "k": rng.binomial(2, mu), "true": mu, "model": bold})[:400]
    result, unrounded = (fitlimits.ceiling(t, **COUNTS)[0] for t in (exact.round(decimals), exact))
    return judged(result, mu, bold) | {
        "power to compare": result["comparisons"][0]["p"] < 0.05,
        "the same, unrounded": unrounded["comparisons"][0]["p"] < 0.05,
    }


def many_options(options: int, passes: int, rng: Rng) -> Row:
    """Give each of 1000 items three likely options."""
    mu = rng.permuted(np.pad(rng.dirichlet([0.6] * 3, 1000), [(0, 0), (0, options - 3)]), axis=1)
    table = pd.DataFrame(rng.multinomial(passes, mu)).add_prefix("n")
    found = fitlimits.ceiling(table, counts=list(table))[0]["per_trial"]
    truth = 2 * entr(mu).sum(1).mean()
    return {
        "covers ceiling": held(found["bounds_interval"], truth),
        "no estimate": found["estimate"] is None,
        "estimate off by 15%": abs((found["estimate"] or truth) / truth - 1) > 0.15,
    }


def biased_options(options: int, sd: float, rng: Rng) -> Row:
    """Give 240 stimuli three passes in blocks of 20, each of which draws a bias for each option."""
    seen, hidden = rng.normal(0, [[[2.5]], [[0.7]]], (2, 5000, options))
    biases = rng.normal(0, sd, (12, options))
    mu, model = softmax((seen + hidden)[:, None] + biases, 2).mean(1), softmax(0.9 * seen, 1)
    ids = rng.permuted(np.arange(240).reshape(12, 20).repeat(3, axis=0), axis=1).ravel()
    y = ((seen + hidden)[ids] + biases[ids // 20] + rng.gumbel(size=(720, options))).argmax(1)
    outputs = [pd.DataFrame(p[ids]).add_prefix(name) for name, p in (("t", mu), ("m", model))]
    table = pd.concat(outputs, axis=1).assign(id=ids, y=y)
    (result,) = fitlimits.ceiling(table, stimulus="id", response="y", softmax="t,m")
    true, other = result["models"]["t"], result["models"]["m"]
    share = 1 - ((mu - model) ** 2).mean() / mu.var(0).mean()
    return {
        "alarms": true["gap_p"] < 0.05,
        "power": other["gap_p"] < 0.05,
        "covers ceiling": held(result["per_trial"]["bounds_interval"], 2 * entr(mu).sum(1).mean()),
        "covers true variance share": held(true["variance_share_interval"], 1),
        "covers model variance share": held(other["variance_share_interval"], share),
    }


def psychometric(levels: int, passes: int | np.ndarray, guess: float, span: float, rng: Rng) -> Row:
    """Space the levels over ± `span` sds of a probit. The model is shallower, and shifted."""
    x = np.linspace(-span, span, levels)
    mu, model = (guess + (1 - guess) * ndtr(v) for v in (x, 0.6 * x + 0.3))
    table = pd.DataFrame({"n": passes, "k": rng.binomial(passes, mu), "true": mu, "model": model})
    result = fitlimits.ceiling(table, fixed_stimuli=True, **COUNTS)[0]
    return judged(result, mu.repeat(passes), model.repeat(passes))


def levels_in_time(block: int, rng: Rng) -> Row:
    """Give 6 levels 40 trials each, one row a trial, in shuffled blocks of one level."""
    x = rng.permutation(np.linspace(-2.5, 2.5, 6).repeat(40 // block)).repeat(block)
    mu, model = (0.5 + ndtr(v) / 2 for v in (x, 0.6 * x + 0.3))
    table = pd.DataFrame({"id": x, "y": rng.binomial(1, mu), "true": mu, "model": model})
    return judged(fitlimits.ceiling(table, fixed_stimuli=True, **TRIALS)[0], mu, model)


def unnamed(observers: int, stimuli: int, passes: int, rng: Rng) -> Row:
    """Let observers with their own gains list shared stimuli in their own orders."""
    seen, hidden = rng.normal(0, [[2], [1]], (2, 50_000))
    gain = rng.lognormal(0, 0.1, 50_000)
    who = np.arange(observers).repeat(stimuli)
    ids = np.concatenate([rng.permutation(stimuli) for _ in range(observers)])
    mu, model = expit(gain[who] * (seen + hidden)[ids]), expit(0.85 * gain[who] * seen[ids])
    columns = {"who": who, "n": passes, "k": rng.binomial(passes, mu), "true": mu, "model": model}
    (result,) = fitlimits.ceiling(pd.DataFrame(columns), by="who", summary=True, **COUNTS)
    mu, model = expit(gain * (seen + hidden)), expit(0.85 * gain * seen)
    difference = (deviance(mu, mu) - deviance(mu, model)) * result["trials"]
    return judged(result, mu, model) | {
        "covers consistency": held(result["consistency_interval"], 1 - 2 * np.mean(mu - mu**2)),
        "covers difference": held(result["comparisons"][0]["interval"], difference),
    }


DESIGNS: dict[str, Callable[[Rng], Row]] = {
    "staircase, 200 trials": partial(staircase, 200, 0.5),
    "staircase, 80 trials": partial(staircase, 80, 0.3),
    "time-outs, 1000 × 2": partial(time_outs, 1000, 2),
    "time-outs, 5000 × 2": partial(time_outs, 5000, 2),
    "time-outs, 300 × 4": partial(time_outs, 300, 4),
    "time-outs, 5000 × 2, weak model": partial(time_outs, 5000, 2, weights=(0, 0.6)),
    "time-outs of up to 70%, 5000 × 2, constant model": partial(
        time_outs, 5000, 2, most=0.7, weights=(0, 0), bias=1.5
    ),
    "flat model, 1000 × 2": partial(time_outs, 1000, 2, most=0, weights=(0.02, 0), bias=1.5),
    "wandering over 50 trials, 500 × 2": partial(wandering, 500, 1, 50, True),
    "wandering over 200 trials, 500 × 2": partial(wandering, 500, 0.7, 200, True),
    **{
        f"wandering over {memory} trials, one session of {stimuli} × 2": partial(
            wandering, stimuli, sd, memory, False
        )
        for stimuli in (50, 200)
        for sd, memory in ((1, 50), (0.7, 200))
    },
    "blocks of 15 to 60, 500 × 2": partial(in_blocks, 500, 2, (15, 60), 0),
    "blocks of 15 to 60, 3000 × 2": partial(in_blocks, 3000, 2, (15, 60), 0),
    "blocks of 8, 400 × 5": partial(in_blocks, 400, 5, (8, 8), 0),
    "blocks of 3 to 6, wandering over 30 trials, 1000 × 2": partial(in_blocks, 1000, 2, (3, 6), 30),
    "back to back, wandering over 30 trials, 150 × 2": partial(in_blocks, 150, 2, (1, 1), 30),
    "back to back, wandering over 30 trials, 1000 × 2": partial(in_blocks, 1000, 2, (1, 1), 30),
    "back to back, wandering over 80 trials, 300 × 3": partial(in_blocks, 300, 3, (1, 1), 80),
    "rounded to 3 decimals": partial(rounded, 3),
    "100 options × 3": partial(many_options, 100, 3),
    "4 options × 5": partial(many_options, 4, 5),
    "3 options, biased by block": partial(biased_options, 3, 0.6),
    "12 options, biased by block": partial(biased_options, 12, 0.6),
    "12 options, in blocks without a bias": partial(biased_options, 12, 0),
    "psychometric, half the trials at each end": partial(
        psychometric, 7, np.array([20, *[40] * 5, 20]), 0, 2.4
    ),
    "psychometric, 6 × 40, two intervals": partial(psychometric, 6, 40, 0.5, 2.5),
    "psychometric, 6 × 40, shallow": partial(psychometric, 6, 40, 0.5, 1),
    "psychometric, 9 × 10, yes or no": partial(psychometric, 9, 10, 0, 2),
    "psychometric, 20 × 4, yes or no": partial(psychometric, 20, 4, 0, 2),
    "psychometric, 6 × 40, trials shuffled": partial(levels_in_time, 1),
    "psychometric, 6 × 40, trials in blocks of 10": partial(levels_in_time, 10),
    "psychometric, 6 × 40, trials in blocks of 40": partial(levels_in_time, 40),
    "unnamed, 8 observers × 60 × 8": partial(unnamed, 8, 60, 8),
}

if __name__ == "__main__":
    runs, seed, part = [*sys.argv[1:], *["400", "2", ""][len(sys.argv) - 1 :]]
    met = True
    for name, design in DESIGNS.items():
        if part not in name:
            continue
        rows = [design(generator(int(seed), name, run)) for run in range(int(runs))]
        rates = pd.DataFrame(rows, dtype=float).mean()
        good = rates.filter(like="covers").min() >= LEAST_COVERAGE
        good &= rates.get("alarms", 0) <= MOST_ALARMS
        figures = ", ".join(f"{key} {rate:.1%}" for key, rate in rates.items())
        print(f"{name}{'' if good else ' MISSED'}: {figures}", flush=True)
        met &= good
    sys.exit(not met)
