"""A coarse grid of covariances, under which many means can be tried quickly.

A process hides a missing term of the mean by changing its lengthscale, so a search for such a term
cannot hold the fitted covariance fixed. It judges each proposal under whichever of these trial
covariances suits it best. They are Matérn 3/2: white noise, then lengthscales a factor of 3 apart,
each with several levels of noise.
"""

from functools import cached_property

import numpy as np

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.process import whiten
from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.gp.solvers.interface import Products, SeriesSolver
from fitlimits.lengthscales.priors import Ranges

KERNEL = "matern32"
RATIOS = (0.03, 0.17, 1.0)  # of noise to signal
MOST_SEARCHED = 300  # points, up to which the searches are exhaustive. Changing it moves results
MOST_ENTRIES = 750_000  # of the columns that a search tries, times the trials that whiten them


class TrialCovariances:
    """The trial covariances at sorted `x` (points, columns), with any known `errors` (points,).

    Attributes:
        nyquist: The highest frequency that the first column can show. If it is even but for some
            gaps, or months of unequal length, that is exactly one cycle in two steps.
    """

    def __init__(self, x: np.ndarray, errors: np.ndarray | None) -> None:
        ranges = Ranges.of(x)
        self.x, self.span = x, float(ranges.span[0])
        steps = float(np.rint(np.diff(np.unique(x[:, 0])) / ranges.spacing[0]).sum())
        # A few readings in quick succession do not raise it without limit.
        self.nyquist = min(steps / 2, 5 * len(x)) / self.span
        count = int(np.log(2 * self.span * self.nyquist) / np.log(3)) + 2
        scales = np.geomspace(0.5 / self.nyquist / self.span, x.shape[1] ** 0.5, count)
        self._lengthscales = np.outer(np.append(scales[0], scales.repeat(len(RATIOS))), ranges.span)
        self._noise = np.append(100, np.tile(RATIOS, count)) ** 2
        self._relative = np.zeros(len(x))
        if errors is not None:  # the noise is then half known, and half common to all points
            self._relative = (errors / np.median(errors[errors > 0])).clip(0, 1e6) ** 2

    def __len__(self) -> int:
        return len(self._noise)

    def log_likelihoods(self, basis: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return profile log likelihoods of `y`, up to a constant, as (trials, terms).

        Column j is that of the mean with the first j + 1 columns of `basis` (points, terms).
        """
        products = self._products(basis, y[:, None])
        information, score = products.basis[..., :-1], products.basis[..., -1:]
        information = information * (1 + 1e-10 * np.eye(basis.shape[1]))  # if columns coincide
        explained = (np.linalg.solve(np.linalg.cholesky(information), score)[..., 0] ** 2).cumsum(1)
        left = np.maximum(products.squares - explained, 1e-12 * products.squares + 1e-300)
        return -(len(y) * np.log(left) + products.log_determinant[:, None]) / 2

    def gains(self, basis: np.ndarray, y: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return what each of the `columns` alone adds to the best trial's log likelihood.

        It is the restricted likelihood (REML) beside `basis`, since the full one overrates a
        searched term. Large columns get only white noise and the likeliest trials.
        """
        without, stacked = (
            self.log_likelihoods(basis, y)[:, -1],
            np.column_stack([basis, y, columns]),
        )
        tried = np.union1d(0, np.argsort(-without)[: MOST_ENTRIES // stacked.size + 1])
        white = np.array([self.whiten(trial, stacked) for trial in tried])
        left = np.log((1 - explained_shares(white, columns.shape[1])).clip(1e-12))
        return (without[tried, None] - (len(y) - basis.shape[1] - 1) / 2 * left).max(
            0
        ) - without.max()

    def _products(self, basis: np.ndarray, y: np.ndarray) -> Products:
        """Return the inner products of the basis and `y` (points, series) under each trial."""
        if len(y) > MOST_SEARCHED:
            half = self._noise / 2
            return self._solver(basis).products(self._lengthscales, half, half, y)
        log_determinants = -2 * np.log(self._inverse_factors.diagonal(axis1=1, axis2=2)).sum(1)
        white = self._inverse_factors @ np.hstack([basis, y])
        return Products.of(log_determinants, white, basis.shape[1])

    def whiten(self, trial: int, columns: np.ndarray) -> np.ndarray:
        """Return L⁻¹·columns (points, columns), where LLᵀ is covariance number `trial`."""
        if len(columns) > MOST_SEARCHED:
            solver = self._solver(columns[:, :0])
            return solver.whiten(self._lengthscales[trial], self._diagonal(trial), columns)
        return self._inverse_factors[trial] @ columns

    @cached_property
    def _inverse_factors(self) -> np.ndarray:
        """Return every trial's L⁻¹, (trials, points, points), which a short series can keep."""
        squares = np.tensordot(self._lengthscales**-2, (self.x[:, None] - self.x).T ** 2, 1)
        noise = self._diagonal(slice(None))[..., None] * np.eye(len(self.x))
        factors = np.linalg.cholesky(KERNELS[KERNEL].correlation(squares) + noise)
        return whiten(factors, np.broadcast_to(np.eye(len(self.x)), factors.shape))

    def _diagonal(self, trials: int | slice) -> np.ndarray:
        return self._noise[trials, None] * (1 + self._relative) / 2

    def _solver(self, basis: np.ndarray) -> SeriesSolver:
        return series_solver_for(KERNEL, self.x, self._relative, basis)


def explained_shares(white: np.ndarray, count: int) -> np.ndarray:
    """Return the share that each column explains of what the mean leaves of y, (trials, columns).

    `white` is (trials, points, …): the mean's basis, y and `count` columns, whitened by each trial.
    """
    basis, rest = np.linalg.qr(white[..., : -count - 1])[0], white[..., -count - 1 :]
    rest = rest - basis @ (basis.mT @ rest)
    squares, products = (rest**2).sum(1), (rest[..., :1] * rest[..., 1:]).sum(1)
    return products**2 / (squares[:, :1] * squares[:, 1:].clip(1e-9))
