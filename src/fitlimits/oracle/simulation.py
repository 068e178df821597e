"""One simulated run of the paper's experiment, and what each method makes of it."""

from dataclasses import dataclass

import numpy as np

from fitlimits.oracle.beta import beta_estimate
from fitlimits.oracle.consistency import consistency, deviance_bounds
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import deviance
from fitlimits.oracle.observers import Observer


@dataclass(frozen=True)
class Design:
    """`single_trials` stimuli shown once, and `repeated_stimuli` shown `passes` times."""

    single_trials: int
    repeated_stimuli: int
    passes: int

    @property
    def stimuli(self) -> int:
        return self.single_trials + self.repeated_stimuli

    @property
    def trials(self) -> int:
        return self.single_trials + self.repeated_stimuli * self.passes

    def respond(self, mu: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Return the passes and the simulated number of 1 answers for each stimulus's μ."""
        passes = np.repeat([1, self.passes], [self.single_trials, self.repeated_stimuli])
        return passes, rng.binomial(passes, mu)


def simulate_run(observer: Observer, design: Design, rng: np.random.Generator) -> dict[str, float]:
    """Return a run's consistency, its deviance under the true μ, and the estimates, as totals."""
    mu = observer.draw(design.stimuli, rng)
    passes, positives = design.respond(mu, rng)
    counts = Counts.tally(passes, positives)
    lower, upper = deviance_bounds(consistency(counts))
    return {
        "consistency": consistency(counts),
        "computed": float(deviance(mu, positives, passes).sum()),
        "beta": design.trials * beta_estimate(counts).deviance,
        "lower": design.trials * lower,
        "upper": design.trials * upper,
    }
