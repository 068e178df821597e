"""The likelihood of many series on the same x, at single positions and as whole slices.

A position holds the log lengthscales, then the excess if the points have known errors, and last
the log ratio of the typical noise to signal_sd. The excess is asinh(noise_sd / typical error), so
the typical noise is the typical error times its cosh. That fixes signal_sd, which without known
errors is at its best or integrated out.
"""

from functools import partial
from typing import cast

import numpy as np

from fitlimits.gp.process import GaussianProcess, profiled_log_likelihood
from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.gp.solvers.dense import ENTRIES_IN_CACHE, Dense
from fitlimits.gp.solvers.interface import Products
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.priors import RATIO_PRIOR, RATIO_SEARCH, Ranges
from fitlimits.lengthscales.refinement import Line, normalised, peak

LEAST_ERROR = 1e-3  # for y of about unit size; smaller ones that are also untypical are raised
PROFILE, MARGINAL, BEST_RATIO, MEAN_RATIO, BEST_EXCESS, MEAN_EXCESS = range(6)  # a slice's parts


class Surface:
    """The likelihood of each row of `y` at `x`, which is points × columns and sorted.

    The `mean` is zero, or an unknown that is constant or linear in x. `errors` are the known
    standard deviations of the points, if there are any.
    """

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray,
        kernel: str = "rbf",
        mean: str = "constant",
        errors: np.ndarray | None = None,
    ) -> None:
        self.x, self.kernel, self.mean, self.errors = x, kernel, mean, errors
        self.n, self.ranges = len(x), Ranges.of(x)
        terms = {"zero": 0, "constant": 1, "linear": 1 + x.shape[1]}[mean]
        self.basis = np.hstack([np.ones((self.n, 1)), x - x.mean(0)])[:, :terms]
        # Taking off any mean of that form changes no likelihood, and saves digits.
        self._removed = np.linalg.pinv(self.basis) @ y.T
        self.y = y.T - self.basis @ self._removed  # points × series
        self._typical, relative = 1.0, np.zeros(self.n)
        if errors is not None:
            # The ratio's bounds keep C well conditioned only if no error is far below the typical.
            median = np.median(errors[errors > 0])
            self.errors = errors.clip(min(median / 30, LEAST_ERROR), 1e20)
            self._typical = min(median, 30 * self.errors.min())
            relative = (self.errors / self._typical) ** 2
        self.solver = series_solver_for(kernel, x, relative, self.basis)
        self.long, self.filtered = self.solver.long, self.solver.filtered

    def slices(self, nodes: np.ndarray, top: np.ndarray | None = None) -> np.ndarray:
        """Return parts × nodes × series, at each row of log lengthscales. See `refinement`.

        `top` is each series' highest log likelihood so far. Slices far below it may be rough.
        """
        top = np.full(self.y.shape[1], -np.inf) if top is None else top
        if self.errors is None:
            return self._over_ratios(nodes, np.zeros(len(nodes)), top)
        # Once the noise alone is more than the spread of y, the likelihood only falls.
        spread = max(np.sqrt((self.y**2).mean(0).max()) / self._typical, 1)
        enough, *beyond = np.arcsinh(spread * np.array([1.5, 3, 10, 30]))
        excesses, slices = np.append(np.linspace(0, enough, int(enough / 0.4) + 2), beyond), []
        for node in nodes:
            evaluate = partial(self._over_ratios, node[None])
            line = Line.refined(evaluate, excesses, self.n, top)
            slices.append(line.collapsed(line.nodes[[0, -1]]))
            top = np.maximum(top, slices[-1][PROFILE])
        return np.stack(slices, axis=1)

    def heights(self, positions: np.ndarray, series: np.ndarray) -> np.ndarray:
        """Return the log likelihood at each column of `positions`, of the `series` so numbered."""
        lengthscales, excess, ratios = self._unpacked(positions)
        floor, weight = self._noise(excess, ratios)
        if not self.long:
            products = self.solver.products(lengthscales, floor, weight, self.y.T[series, :, None])
            return self._heights(products, excess, ratios)[0][:, 0]
        heights = np.empty(len(series))
        for one in np.unique(series):
            own = np.flatnonzero(series == one)
            own = own[np.lexsort([excess[own], lengthscales[own, 0]])]  # neighbours share work
            y = self.y[:, [one]]
            products = self.solver.products(lengthscales[own], floor[own], weight[own], y)
            heights[own] = self._heights(products, excess[own], ratios[own])[0][:, 0]
        return heights

    def fitted(self, position: np.ndarray) -> FittedProcess:
        """Return the process that fits the first series best at this position."""
        lengthscales, excess, ratio = self._unpacked(position[:, None])
        floor, weight = self._noise(excess, ratio)
        products = self.solver.products(lengthscales, floor, weight, self.y[:, :1])
        basis, terms = products.basis[0], self.basis.shape[1]
        coefficients = np.zeros(1 + self.x.shape[1])
        coefficients[:terms] = self._removed[:, 0] + np.linalg.solve(basis[:, :-1], basis[:, -1])
        sd = np.sqrt(self._variance(products.without_mean()[0], excess, ratio)).item()
        mean, slopes = float(coefficients[0]), coefficients[1:]
        process = GaussianProcess(lengthscales[0], sd, sd * floor.item() ** 0.5, mean, self.kernel)
        return FittedProcess(process, self.solver, slopes, self.errors)

    def _unpacked(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        excess = np.zeros(positions.shape[1]) if self.errors is None else positions[-2]
        return np.exp(positions[: self.x.shape[1]].T), excess, positions[-1]

    def _noise(self, excess: np.ndarray, ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the solvers' floor and weight."""
        typical = np.exp(2 * ratios) * np.ones_like(excess)
        if self.errors is None:
            return typical, np.zeros_like(typical)
        return typical * np.tanh(excess) ** 2, typical / np.cosh(excess) ** 2

    def _variance(self, quadratic: np.ndarray, excess: np.ndarray, ratio: np.ndarray) -> np.ndarray:
        if self.errors is None:
            return quadratic * (1 / self.n)
        return (self._typical * np.cosh(excess) / np.exp(ratio))[..., None] ** 2

    def _heights(
        self, products: Products, excess: np.ndarray, ratios: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the profile and the marginal log likelihood, the latter up to a constant."""
        quadratic, basis_determinant = products.without_mean()
        variance = self._variance(quadratic, excess, ratios)
        misfit = self.n if self.errors is None else quadratic / variance
        rest = (self.n * np.log(2 * np.pi) + products.log_determinant[..., None] + misfit) / 2
        log_variance, freedom = np.log(variance), self.n - self.basis.shape[1]
        profile = log_variance * (-self.n / 2) - rest
        return profile, log_variance * (-freedom / 2) - (rest + basis_determinant / 2)

    def _over_ratios(self, nodes: np.ndarray, excess: np.ndarray, top: np.ndarray) -> np.ndarray:
        """Return the slice at each excess, and at its own node or at one node for all."""
        lengthscales = np.exp(np.broadcast_to(nodes, (len(excess), nodes.shape[1])))
        low, high = RATIO_SEARCH
        slices = []
        if self.long:
            for setting in zip(lengthscales, excess, strict=True):
                evaluate = partial(self._at_ratios, *setting)
                line = Line.refined(evaluate, np.linspace(low, high, 16), self.n, top)
                slices.append(line.collapsed(RATIO_PRIOR)[:, None])
                top = np.maximum(top, slices[-1][PROFILE, 0])
            return np.concatenate(slices, axis=1)

        # The likelihood narrows as 1/√n, and the grid with it. The prior's ends are on the grid.
        per_decade = max(6, int((1.2 if self.errors is None else 2.4) * np.sqrt(self.n)))
        ratios = np.linspace(low, high, 6 * per_decade + 1)
        held = slice(*np.searchsorted(ratios, np.add(RATIO_PRIOR, [-1e-9, 1e-9])))
        step = max(1, ENTRIES_IN_CACHE // max(self.n**2, len(top) * len(ratios)))
        for block in (slice(first, first + step) for first in range(0, len(excess), step)):
            noise = self._noise(excess[block], np.zeros(1))
            products = cast(Dense, self.solver).sweep(
                lengthscales[block], *noise, self.y, np.exp(2 * ratios)
            )
            profile, marginal = self._heights(products, excess[block, None], ratios)
            best, height = peak(ratios, profile.swapaxes(0, 1))
            log_mass = marginal[:, held].swapaxes(0, 1)
            log_mass[[0, -1]] -= np.log(2)
            weights, total = normalised(log_mass)
            slices.append(np.array([height, total, best, ratios[held] @ weights.swapaxes(0, 1)]))
        return np.concatenate(slices, axis=1)

    def _at_ratios(
        self, lengthscale: np.ndarray, excess: float, ratios: np.ndarray, _: np.ndarray
    ) -> np.ndarray:
        excesses, lengthscales = (
            np.full(len(ratios), excess),
            np.full((len(ratios), 1), lengthscale),
        )
        products = self.solver.products(lengthscales, *self._noise(excesses, ratios), self.y)
        return np.array(self._heights(products, excesses, ratios))

    def white_noise(self) -> np.ndarray:
        """Return each series' log likelihood with no signal and no known errors."""
        return profiled_log_likelihood(self.n, (self.y**2).mean(0), 0.0)
