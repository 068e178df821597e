"""The log marginal likelihood of many zero-mean datasets, and the paper's fit of each.

With C = K + (noise_sd / signal_sd)²·I and σ = signal_sd,

    −2·log p(y) = n·log(2πσ²) + log det C + yᵀC⁻¹y / σ².
"""

from dataclasses import dataclass

import numpy as np

from fitlimits.gp.local_fit import RATIO_BOUNDS, ROUNDING, STATUSES, LocalFits, fit_locally
from fitlimits.gp.solvers.interface import Solver

FLAT = 0.05  # see `Likelihood.is_flat`
# A fit is on no plateau if every |∂ log det C / ∂θ| is above this, which is what one point adds if
# its predictive sd is proportional to the parameter.
STEEP = 2.0


@dataclass
class Likelihood:
    """The log marginal likelihood of several problems, as an objective for `ascend`.

    A position holds the log lengthscales, and then the log of noise_sd / signal_sd. If neither sd
    is known, the signal variance is profiled out: it takes its best value, yᵀC⁻¹y / n.

    Attributes:
        solver: Holds the datasets, and does the linear algebra.
        dataset: For each problem, the number of its dataset.
        n: For each problem, how many of that dataset's first points it uses.
        signal_sd: Its value if it is known, or None if it is fitted.
        noise_sd: Likewise.
    """

    solver: Solver
    dataset: np.ndarray
    n: np.ndarray
    signal_sd: float | None = None
    noise_sd: float | None = None

    def __post_init__(self) -> None:
        self._variance, self._value = np.empty((2, len(self.n)))  # at each one's latest position
        self._steep = np.empty(len(self.n), dtype=bool)  # likewise

    def __call__(self, problems: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log likelihood and its gradient, for the numbered problems."""
        n, scales = self.n[problems], np.exp(position)
        terms = self.solver.terms(self.dataset[problems], n, scales[:-1], scales[-1])
        variance = best = terms.quadratic / n
        if self.signal_sd is not None:
            variance = np.full(len(n), self.signal_sd**2)
        elif self.noise_sd is not None:
            variance = (self.noise_sd / scales[-1]) ** 2
        value = _log_density(n, best, variance, terms.log_determinant)
        gradient = -(terms.quadratic_gradient / variance + terms.log_determinant_gradient) / 2
        if self.signal_sd is None and self.noise_sd is not None:
            gradient[-1] += n * (1 - best / variance)  # the signal falls as the ratio rises
        self._variance[problems], self._value[problems] = variance, value
        self._steep[problems] = np.abs(terms.log_determinant_gradient).min(0) > STEEP
        return value, gradient

    def is_flat(self, position: np.ndarray) -> np.ndarray:
        """Return whether each problem's covariance hardly depends on a parameter at `position`.

        The measure is |∂ log det C / ∂θ| / n, for θ the log of all lengthscales together and the
        log ratio. It does not depend on y. Where it is small, so is the likelihood's curvature.
        """
        scales = np.exp(position)[:, None].repeat(len(self.n), 1)
        terms = self.solver.terms(self.dataset, self.n, scales[:-1], scales[-1])
        *by_lengthscale, by_ratio = terms.log_determinant_gradient
        return np.minimum(np.abs(sum(by_lengthscale)), by_ratio) < FLAT * self.n

    def fit(
        self,
        start: np.ndarray,
        inverse_curvature: np.ndarray,
        bounds: tuple[float, float],
        doubtful: np.ndarray | None = None,
    ) -> tuple[LocalFits, np.ndarray]:
        """Maximise every problem's likelihood by `fit_locally`.

        Args:
            start: Where the problems start, of shape (parameters,) or parameters × problems.
            inverse_curvature: A first guess at minus the inverse Hessian, as `ascend` takes it.
            bounds: The lower and upper limit of the lengthscales.
            doubtful: Marks the problems that may start on a plateau. The default is `is_flat`.

        Returns:
            The fits, and the signal variance of each. A fit that finds no correlation between
            distinct inputs has the status `no_signal`, and NaN for its lengthscales.
        """
        doubtful = self.is_flat(start) if doubtful is None else doubtful
        starts = start.reshape(len(start), -1) * np.ones(len(self.n))
        latest = np.empty_like(starts)

        def objective(problems: np.ndarray, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            for row, values in zip(latest, position, strict=True):
                row[problems] = values
            return self(problems, position)

        def is_steep(ends: np.ndarray) -> np.ndarray:
            return self._steep & (ends == latest).all(0)

        known_ratio = self.signal_sd is not None and self.noise_sd is not None
        white_noise = self.white_noise()
        fits = fit_locally(
            objective,
            starts,
            inverse_curvature,
            white_noise,
            bounds,
            known_ratio,
            doubtful,
            is_steep,
        )
        shortest = (fits.position[:-1] <= np.log(bounds[0])).any(0)
        again = np.flatnonzero((fits.position != latest).any(0) | shortest)
        level = np.abs(self(again, fits.position[:, again])[1][:-1]).max(0) < ROUNDING
        # Repeats of one input stay correlated, so such a fit need not equal white noise.
        fits.status[again[level & shortest[again]]] = STATUSES.index("no_signal")
        fits.position[:-1, fits.status == STATUSES.index("no_signal")] = np.nan
        return LocalFits(fits.position, self._value.copy(), fits.status), self._variance.copy()

    def white_noise(self) -> np.ndarray:
        """Return each problem's best log likelihood as white noise, or infinity for one point."""
        n, signal_sd, noise_sd = self.n, self.signal_sd, self.noise_sd
        variance = mean_square = np.cumsum(self.solver.y**2, axis=1)[self.dataset, n - 1] / n
        if signal_sd is not None and noise_sd is not None:
            variance = np.full(len(n), signal_sd**2 + noise_sd**2)
        elif known := signal_sd or noise_sd:
            variance = np.maximum(mean_square, known**2 * (1 + RATIO_BOUNDS[0] ** 2))
        return np.where(n > 1, _log_density(n, mean_square, variance, 0.0), np.inf)


def _log_density(
    n: np.ndarray, best: np.ndarray, variance: np.ndarray, log_determinant: np.ndarray | float
) -> np.ndarray:
    """Return log p(y) at the signal `variance`, where `best` is yᵀC⁻¹y / n."""
    return -(n * (np.log(2 * np.pi * variance) + best / variance) + log_determinant) / 2
