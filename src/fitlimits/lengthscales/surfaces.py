"""The likelihood of a Gaussian process with an unknown mean, for many series on the same x.

The model is y ~ N(Bβ, σ²C), where σ is signal_sd and C is the kernel's matrix K plus the noise.
β is maximised by generalised least squares, or integrated out under a flat prior. A *position* is a
vector of the remaining parameters:

- the log lengthscale of each x column;
- if the points have known errors, the *excess* noise, asinh(noise_sd / typical error);
- the log *ratio* of the typical noise to σ.

Without known errors the typical noise is noise_sd, C = K + ratio²·I, and σ too is maximised or
integrated out, under a prior flat in log σ. With them, the typical noise is the typical error
times cosh(excess), so the position fixes σ.
"""

from functools import partial

import numpy as np
from scipy.special import gammaln

from fitlimits.gp.kernels import Kernel
from fitlimits.gp.process import GaussianProcess, profiled_log_likelihood
from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.gp.solvers.dense import ENTRIES_IN_CACHE, Dense
from fitlimits.gp.solvers.interface import Products
from fitlimits.lengthscales.excess import over_excess
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.grids import Grid, normalised, peak
from fitlimits.lengthscales.means import residuals
from fitlimits.lengthscales.priors import RATIO_PRIOR, RATIO_SEARCH, Ranges

LEAST_ERROR = 1e-3  # for y of about unit size; smaller ones that are also untypical are raised
MOST_ON_FIXED_GRID = 1000  # points, up to which filtering at every ratio is quicker than refining
# The parts of a slice, as grids.py describes them.
PROFILE, MARGINAL, BEST_RATIO, MEAN_RATIO, BEST_EXCESS, MEAN_EXCESS = range(6)


class Surface:
    """The log likelihood of each series, as a function of the position.

    Args:
        x: The inputs, (points, columns), sorted.
        y: The values, (series, points).
        kernel: A kernel, or its name.
        basis: B, (points, terms), with the constant first. By default it is the constant alone,
            and with no terms the mean is zero.
        errors: The points' known standard deviations, (points,), if there are any.
        held: An excess at which `slices` holds the points' relative weights. Each excess then only
            scales C, and needs no factorisation of its own. With equal errors that is exact.
    """

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray,
        kernel: str | Kernel = "rbf",
        basis: np.ndarray | None = None,
        errors: np.ndarray | None = None,
        held: float | None = None,
    ) -> None:
        self.x, self.kernel, self.errors, self.held = x, kernel, errors, held
        self.nested = errors is not None and held is None  # whether the excess needs its own grid
        self.n, self.ranges = len(x), Ranges.of(x)
        self.basis = np.ones((self.n, 1)) if basis is None else basis
        # Subtracting any combination of the basis changes no likelihood, and saves digits.
        self._subtracted = np.linalg.pinv(self.basis) @ y.T
        self.y = y.T - self.basis @ self._subtracted  # (points, series)
        self.typical_error, relative = 1.0, np.zeros(self.n)
        if errors is not None:
            # The ratio's bounds keep C well conditioned only if no error is far below the typical.
            median = np.median(errors[errors > 0])
            self.errors = errors.clip(min(median / 30, LEAST_ERROR), 1e20)
            self.typical_error = min(median, 30 * self.errors.min())
            relative = (self.errors / self.typical_error) ** 2
        self.solver = series_solver_for(kernel, x, relative, self.basis, held is not None)
        self.long, self.filtered = self.solver.long, self.solver.filtered
        self.replicated = x.shape[1] > 1 and not np.diff(x, axis=0).any(1).all()

    def slices(self, nodes: np.ndarray, highest: np.ndarray | None = None) -> np.ndarray:
        """Return (parts, nodes, series), at `nodes`: log lengthscales, (nodes, columns).

        `highest` is each series' highest log likelihood so far. Slices far below it may be rough.
        """
        highest = np.full(self.y.shape[1], -np.inf) if highest is None else highest
        if not self.nested:
            return self._over_ratios(nodes, np.full(len(nodes), self.held or 0.0), highest)
        excesses, slices = self.excesses(), []
        for node in nodes:
            grid = Grid.refined(partial(self._over_ratios, node[None]), excesses, self.n, highest)
            slices.append(grid.eliminated(grid.nodes[[0, -1]]))
            highest = np.maximum(highest, slices[-1][PROFILE])
        return np.stack(slices, axis=1)

    def excesses(self) -> np.ndarray:
        """Return a first grid of the excess noise, whose ends are those of its flat prior."""
        # Once the noise alone is more than the spread of y, the likelihood only falls.
        spread = max(np.sqrt((self.y**2).mean(0).max()) / self.typical_error, 1)
        enough, *beyond = np.arcsinh(spread * np.array([1.5, 3, 10, 30]))
        return np.append(np.linspace(0, enough, int(enough / 0.4) + 2), beyond)

    def profile(self, nodes: np.ndarray) -> np.ndarray:
        """Return the PROFILE part of `slices` alone, (nodes, series), which is quicker."""
        if self.errors is not None or self.long:
            return self.slices(nodes)[PROFILE]
        ratios, maxima = self._ratio_grid(), []
        step = max(1, ENTRIES_IN_CACHE // (4 * len(ratios) * self.y.shape[1]))
        for block in np.split(nodes, range(step, len(nodes), step)):
            products = self._at_every_ratio(np.exp(block), np.zeros(len(block)), ratios)
            # The log likelihood is a constant plus n/2 times this.
            values = products.log_determinant[..., None] / -self.n - np.log(
                products.without_mean()[0]
            )
            maxima.append(peak(ratios, values.swapaxes(0, 1))[1])
        return profiled_log_likelihood(self.n, np.exp(-np.vstack(maxima)) / self.n, 0.0)

    def log_likelihoods(self, positions: np.ndarray, series: np.ndarray) -> np.ndarray:
        """Return the profile and the marginal log likelihood, as (2, problems).

        Problem i is the series numbered `series[i]`, at `positions[:, i]`.
        """
        lengthscales, excess, ratios = self.unpacked(positions)
        floor, weight = self.noise(excess, ratios)
        if not self.long:
            products = self.solver.products(lengthscales, floor, weight, self.y.T[series, :, None])
            return np.array(self.from_products(products, excess, ratios)[:2])[..., 0]
        values = np.empty((2, len(series)))
        for one in np.unique(series):
            own = np.flatnonzero(series == one)
            own = own[np.lexsort([excess[own], lengthscales[own, 0]])]  # neighbours share work
            y = self.y[:, [one]]
            products = self.solver.products(lengthscales[own], floor[own], weight[own], y)
            values[:, own] = np.array(self.from_products(products, excess[own], ratios[own])[:2])[
                ..., 0
            ]
        return values

    def white_noise(self) -> np.ndarray:
        """Return each series' maximum log likelihood with no signal and no known errors."""
        return profiled_log_likelihood(self.n, (self.y**2).mean(0), 0.0)

    def fitted(self, position: np.ndarray) -> FittedProcess:
        """Return the fit of the first series at one position, with β and σ at their maximum."""
        lengthscales, excess, ratio = self.unpacked(position[:, None])
        floor, weight = self.noise(excess, ratio)
        products = self.solver.products(lengthscales, floor, weight, self.y[:, :1])
        information, score = products.basis[0, :, :-1], products.basis[0, :, -1]
        coefficients = self._subtracted[:, 0] + np.linalg.solve(information, score)
        sd = np.sqrt(self._signal_variance(products.without_mean()[0], excess, ratio)).item()
        constant, noise_sd = float(coefficients[:1].sum()), sd * floor.item() ** 0.5
        process = GaussianProcess(lengthscales[0], sd, noise_sd, constant, self.kernel)
        return FittedProcess(process, self.solver, coefficients, information, self.errors)

    def unpacked(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the lengthscales (problems, columns), the excesses and the log ratios."""
        excess = np.zeros(positions.shape[1]) if self.errors is None else positions[-2]
        return np.exp(positions[: self.x.shape[1]].T), excess, positions[-1]

    def noise(self, excess: np.ndarray, ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return `floor` and `weight` in the solvers' C = K + diag(floor + weight·errors)."""
        typical = np.exp(2 * ratios) * np.ones_like(excess)
        if self.errors is None:
            return typical, np.zeros_like(typical)
        return typical * np.tanh(excess) ** 2, typical / np.cosh(excess) ** 2

    def _signal_variance(
        self, quadratic: np.ndarray, excess: np.ndarray, ratio: np.ndarray
    ) -> np.ndarray:
        if self.errors is None:
            return quadratic * (1 / self.n)
        return (self.typical_error * np.cosh(excess) / np.exp(ratio))[..., None] ** 2

    def _least_squares(self, products: Products) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the residual sum of squares Q, log det BᵀC⁻¹B, and the number of terms p."""
        return *products.without_mean(), np.array(self.basis.shape[1])

    def from_products(
        self, products: Products, excess: np.ndarray, ratios: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the profile and the marginal log likelihood, and σ², each as (…, series).

        The profile is −[n·log 2πσ² + log det C + Q/σ²] / 2. Integrating over β multiplies the
        likelihood by (2πσ²)^(p/2) / √det BᵀC⁻¹B, and the integral over log σ is a gamma function.
        """
        quadratic, basis_determinant, terms = self._least_squares(products)
        variance, freedom = self._signal_variance(quadratic, excess, ratios), self.n - terms
        scaled = self.n if self.errors is None else quadratic / variance
        rest = (self.n * np.log(2 * np.pi) + products.log_determinant[..., None] + scaled) / 2
        constant = terms / 2 * np.log(2 * np.pi)
        if self.errors is None:
            constant += gammaln(freedom / 2) - freedom / 2 * np.log(self.n / 2) + self.n / 2
        log_variance = np.log(variance)
        profile = log_variance * (-self.n / 2) - rest
        marginal = log_variance * (-freedom / 2) - (rest + basis_determinant / 2 - constant)
        return profile, marginal, variance

    def _at_each_ratio(
        self, products: Products, excess: np.ndarray, ratios: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Return both log likelihoods. With weights `held`, the best and mean excess follow."""
        if self.held is None:
            return self.from_products(products, excess, ratios)[:2]
        quadratic, basis_determinant, terms = self._least_squares(products)
        least = (self.typical_error / np.exp(ratios))[..., None] ** 2  # σ² with no excess

        def highest(count: np.ndarray | int) -> np.ndarray:
            variance = np.maximum(quadratic / count, least)
            rest = products.log_determinant[..., None] + quadratic / variance
            return -(count * np.log(2 * np.pi * variance) + rest) / 2

        implied, freedom = quadratic / least, self.n - terms
        width, mean = over_excess(np.log(implied / freedom), int(freedom.max()))
        best = np.arccosh(np.sqrt(np.maximum(implied / self.n, 1)))
        return highest(self.n), highest(freedom) - basis_determinant / 2 + width, best, mean

    def _over_ratios(
        self, nodes: np.ndarray, excess: np.ndarray, highest: np.ndarray
    ) -> np.ndarray:
        """Eliminate the ratio at each `excess`, and at its own row of `nodes` or one for all."""
        lengthscales = np.exp(np.broadcast_to(nodes, (len(excess), nodes.shape[1])))
        low, high = RATIO_SEARCH
        slices = []
        if self.long and not (self.filtered and self.n <= MOST_ON_FIXED_GRID):
            for setting in zip(lengthscales, excess, strict=True):
                evaluate = partial(self._at_ratios, *setting)
                grid = Grid.refined(evaluate, np.linspace(low, high, 16), self.n, highest)
                profile, marginal, *excesses, best, mean = grid.eliminated(RATIO_PRIOR)
                slices.append(np.array([profile, marginal, best, mean, *excesses])[:, None])
                highest = np.maximum(highest, slices[-1][PROFILE, 0])
            return np.concatenate(slices, axis=1)

        ratios = self._ratio_grid()
        gap = ratios[1] - ratios[0]
        prior = slice(*np.searchsorted(ratios, np.add(RATIO_PRIOR, [-1e-9, 1e-9])))
        step = max(
            1, ENTRIES_IN_CACHE // max(0 if self.long else self.n**2, len(highest) * len(ratios))
        )
        for block in (slice(first, first + step) for first in range(0, len(excess), step)):
            products = self._at_every_ratio(lengthscales[block], excess[block], ratios)
            profile, marginal, *excesses = self._at_each_ratio(
                products, excess[block, None], ratios
            )
            best, maximum = peak(ratios, profile.swapaxes(0, 1))
            log_mass = marginal[:, prior].swapaxes(0, 1)
            log_mass[[0, -1]] -= np.log(2)  # the trapezoidal rule
            weights, total = normalised(log_mass)
            mean = ratios[prior] @ weights.swapaxes(0, 1)
            if excesses:
                at_best = np.take_along_axis(excesses[0], profile.argmax(1)[:, None], 1)[:, 0]
                excesses = [at_best, (weights * excesses[1][:, prior].swapaxes(0, 1)).sum(0)]
            slices.append(np.array([maximum, total + np.log(gap), best, mean, *excesses]))
        return np.concatenate(slices, axis=1)

    def _ratio_grid(self) -> np.ndarray:
        """Return log ratios whose gaps shrink as 1/√n. The prior's ends are among them."""
        per_decade = max(6, int((2.4 if self.nested else 1.2) * np.sqrt(self.n)))
        return np.linspace(RATIO_SEARCH[0], RATIO_SEARCH[1], 6 * per_decade + 1)

    def _at_every_ratio(
        self, lengthscales: np.ndarray, excess: np.ndarray, ratios: np.ndarray
    ) -> Products:
        """Return the products at each setting and ratio, as (settings, ratios, …)."""
        (floor, weight), multiples = self.noise(excess, np.zeros(1)), np.exp(2 * ratios)
        if isinstance(self.solver, Dense):
            return self.solver.sweep(lengthscales, floor, weight, self.y, multiples)
        floor, weight = (np.outer(part, multiples).ravel() for part in (floor, weight))
        flat = self.solver.products(lengthscales.repeat(len(ratios), 0), floor, weight, self.y)
        return Products(*(part.reshape(len(excess), len(ratios), *part.shape[1:]) for part in flat))

    def _at_ratios(
        self, lengthscale: np.ndarray, excess: float, ratios: np.ndarray, _: np.ndarray
    ) -> np.ndarray:
        """Return `_at_each_ratio` at one lengthscale and excess, as (parts, ratios, series)."""
        excesses = np.full(len(ratios), excess)
        lengthscales = np.full((len(ratios), 1), lengthscale)
        products = self.solver.products(lengthscales, *self.noise(excesses, ratios), self.y)
        return np.array(self._at_each_ratio(products, excesses, ratios))


class SurfaceOfMeans(Surface):
    """One series `y` (points,) under several `bases`, which share every factorisation of C.

    It serves `slices` and `from_products` alone, whose last axis then runs over the bases.
    """

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray,
        kernel: str,
        bases: list[np.ndarray],
        errors: np.ndarray | None,
        held: float | None = None,
    ) -> None:
        distinct = {column.tobytes(): column for basis in bases for column in basis.T}
        super().__init__(x, y[None], kernel, np.column_stack([*distinct.values()]), errors, held)
        self._used = [[[*distinct].index(column.tobytes()) for column in b.T] for b in bases]
        self.y = np.column_stack([residuals(basis, y) for basis in bases])

    def _least_squares(self, products: Products) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        each = [
            Products(
                products.log_determinant,
                products.basis[..., used, :][..., [*used, self.basis.shape[1] + number]],
                products.squares[..., [number]],
            ).without_mean()
            for number, used in enumerate(self._used)
        ]
        quadratic, determinant = np.concatenate(each, axis=-1)
        return quadratic, determinant, np.array([len(used) for used in self._used])
