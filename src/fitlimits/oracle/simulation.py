"""A design of stimuli and passes, and simulated responses to it."""

from dataclasses import dataclass

import numpy as np

from fitlimits.oracle.counts import Counts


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

    @property
    def outcomes(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the passes and the 1 answers of each possible outcome, single trials first."""
        return np.repeat([1, self.passes], [2, self.passes + 1]), np.r_[0:2, 0 : self.passes + 1]

    def respond(self, mu: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Return each stimulus's passes, and its number of 1 answers from Binomial(passes, μ).

        `mu` and both results have shape (stimuli,), with the stimuli that are shown once first.
        """
        passes = np.repeat([1, self.passes], [self.single_trials, self.repeated_stimuli])
        return passes, rng.binomial(passes, mu)

    def counts(self, mu: np.ndarray, rng: np.random.Generator) -> Counts:
        """Return the simulated responses as counts."""
        return Counts.tally(*self.respond(mu, rng))
