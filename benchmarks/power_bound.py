"""Set the power of `gap_p` for an observer who learns against the most that any test can have.

The design is the `power` study's "learning" at 1000 stimuli × 2 passes. Another observer answers
each pass at the same rate given what the imperfect model sees, but independently, so that this
model is their oracle. A valid test rejects it for them in at most 5% of runs. By the Neyman-Pearson
lemma, none then has more power than the likelihood ratio of the two observers.

Usage: python benchmarks/power_bound.py [RUNS]
"""

import sys

import numpy as np
from scipy.special import expit

from fitlimits.scoring.models import Score
from fitlimits.scoring.usable import usable_trials
from fitlimits.seeds import generator
from fitlimits.studies.power.experiments import experiments
from fitlimits.studies.power.observers import log_odds

STIMULI, LEVEL, MOST_LOST = 1000, 0.05, 0.03


def best_power(draws: int, rng: np.random.Generator) -> float:
    """Return the power of the likelihood ratio test, which knows both observers exactly."""
    early, late = (expit(gain * log_odds()) for gain in (0.5, 2))
    answers = [(a, b) for a in (early, 1 - early) for b in (late, 1 - late)]
    real = np.ravel([(a * b).mean(1) for a, b in answers])
    independent = np.ravel([a.mean(1) * b.mean(1) for a, b in answers])
    null, alternative = (
        rng.multinomial(STIMULI, p / p.sum(), draws) @ np.log(real / independent)
        for p in (independent, real)
    )
    return float(np.mean(alternative > np.quantile(null, 1 - LEVEL)))


def our_power(runs: int, rng: np.random.Generator) -> float:
    """Return how often `gap_p` rejects the imperfect model."""
    experiment, rejected = experiments(STIMULI)["learning"], 0
    for _ in range(runs):
        responses, shown, time, *_ = experiment.run(STIMULI, 2, rng)
        given = experiment.population.imperfect[shown[responses.stimulus], responses.option]
        usable = usable_trials(responses, time, rng)
        rejected += Score(usable.oracle, given[usable.rows]).gap_p < LEVEL
    return rejected / runs


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 4000
    best, ours = best_power(40_000, generator(0, "bound")), our_power(runs, generator(0, "ours"))
    print(f"power at the 5% level: {ours:.1%}, and at most {best:.1%} for any test")
    sys.exit(ours < best - MOST_LOST)
