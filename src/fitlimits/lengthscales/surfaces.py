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

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import gammainc, gammaln

from fitlimits.gp.kernels import Kernel
from fitlimits.gp.process import GaussianProcess, profiled_log_likelihood
from fitlimits.gp.solvers.choice import series_solver_for
from fitlimits.gp.solvers.dense import ENTRIES_IN_CACHE, Dense
from fitlimits.gp.solvers.interface import Products
from fitlimits.lengthscales.fitted import FittedProcess
from fitlimits.lengthscales.grids import Grid, eliminated
from fitlimits.lengthscales.means import Mean, residuals
from fitlimits.lengthscales.priors import RATIO_PRIOR, RATIO_SEARCH
from fitlimits.lengthscales.readings import Readings

LEAST_ERROR = 1e-3  # for y of about unit size; smaller ones that are also untypical are raised
MOST_ON_FIXED_GRID = 1000  # points, up to which filtering at every ratio is quicker than refining
# The parts of a slice, as grids.py describes them.
PROFILE, MARGINAL, BEST_RATIO, MEAN_RATIO, BEST_EXCESS, MEAN_EXCESS = range(6)


def mean_positions(nodes: np.ndarray, slices: np.ndarray) -> np.ndarray:
    """Return positions with the mean noise, from one series' `slices` (parts, nodes)."""
    return np.vstack([nodes, slices[MEAN_EXCESS:], slices[MEAN_RATIO]])


class Surface:
    """The log likelihood of each series, as a function of the position.

    Args:
        data: The series, which share their inputs.
        kernel: A kernel, or its name.
        basis: B, (points, terms), with the constant first. By default it is the constant alone,
            and with no terms the mean is zero.
    """

    def __init__(
        self, data: Readings, kernel: str | Kernel = "rbf", basis: np.ndarray | None = None
    ) -> None:
        x, y, errors, held = data.x, np.atleast_2d(data.y), data.errors, data.held
        self.x, self.kernel, self.errors, self.held = x, kernel, errors, held
        self.nested = errors is not None and held is None  # whether the excess needs its own grid
        self.n, self.ranges = len(x), data.ranges
        self.basis = np.ones((self.n, 1)) if basis is None else basis
        # Subtracting any combination of the basis changes no likelihood, and saves digits.
        self._subtracted = np.linalg.lstsq(self.basis, y.T)[0]
        self.y = y.T - self.basis @ self._subtracted  # (points, series)
        self.typical_error, relative = 1.0, np.zeros(self.n)
        if errors is not None:
            # The ratio's bounds keep C well conditioned only if no error is far from the typical.
            median = np.median(errors[errors > 0])
            self.errors = errors.clip(min(median / 30, LEAST_ERROR), max(1e5 * median, 10))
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
            slices.append(grid.eliminated(grid.nodes[[0, -1]])[[0, 1, 4, 5, 2, 3]])  # ratios first
            highest = np.maximum(highest, slices[-1][PROFILE])
        return np.stack(slices, axis=1)

    def excesses(self) -> np.ndarray:
        """Return a first grid of the excess noise, whose ends are those of its flat prior."""
        # Once the noise alone is more than the spread of y, the likelihood only falls.
        spread = max(np.sqrt((self.y**2).mean(0).max()) / self.typical_error, 1)
        enough, *beyond = np.arcsinh(spread * np.array([1.5, 3, 10, 30]))
        return np.append(np.linspace(0, enough, int(enough / 0.4) + 2), beyond)

    def at(self, positions: np.ndarray, series: slice = slice(None)) -> np.ndarray:
        """Return the profile and the marginal log likelihood, as (2, positions, series)."""
        lengthscales, excess, ratios = self._unpacked(positions)
        products = self.solver.products(
            lengthscales, *self._noise(excess, ratios), self.y[:, series]
        )
        return np.array(self._from_products(products, excess, ratios))

    def each_at_its_own(self, positions: np.ndarray, series: np.ndarray) -> np.ndarray:
        """Return the profile log likelihood of series number `series[i]` at `positions[:, i]`."""
        values = np.empty(len(series))
        for one in np.unique(series):
            own = np.flatnonzero(series == one)
            own = own[np.lexsort(positions[::-1, own])]  # neighbours share work
            values[own] = self.at(positions[:, own], slice(one, one + 1))[PROFILE, :, 0]
        return values

    def white_noise(self) -> np.ndarray:
        """Return each series' maximum log likelihood with no signal and no known errors."""
        return profiled_log_likelihood(self.n, (self.y**2).mean(0), 0.0)

    def fitted(self, position: np.ndarray) -> FittedProcess:
        """Return the fit of the first series at one position, with β and σ at their maximum."""
        lengthscales, excess, ratio = self._unpacked(position[:, None])
        floor, weight = self._noise(excess, ratio)
        products = self.solver.products(lengthscales, floor, weight, self.y[:, :1])
        information, score = products.basis[0, :, :-1], products.basis[0, :, -1]
        coefficients = self._subtracted[:, 0] + np.linalg.solve(information, score)
        sd = np.sqrt(self._signal_variance(products.without_mean()[0], excess, ratio)).item()
        constant, noise_sd = float(coefficients[:1].sum()), sd * floor.item() ** 0.5
        process = GaussianProcess(lengthscales[0], sd, noise_sd, constant, self.kernel)
        return FittedProcess(process, self.solver, coefficients, information, self.errors)

    def _unpacked(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the lengthscales (problems, columns), the excesses and the log ratios."""
        excess = np.zeros(positions.shape[1]) if self.errors is None else positions[-2]
        return np.exp(positions[: self.x.shape[1]].T), excess, positions[-1]

    def _noise(self, excess: np.ndarray, ratios: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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

    def _from_products(
        self, products: Products, excess: np.ndarray, ratios: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the profile and the marginal log likelihood, each as (…, series).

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
        return profile, marginal

    def _over_ratios(
        self, nodes: np.ndarray, excess: np.ndarray, highest: np.ndarray
    ) -> np.ndarray:
        """Eliminate the ratio at each `excess`, and at its own row of `nodes` or one for all."""
        lengthscales = np.exp(np.broadcast_to(nodes, (len(excess), nodes.shape[1])))
        (low, high), slices = RATIO_SEARCH, []
        if self.long and not (self.filtered and self.n <= MOST_ON_FIXED_GRID):
            for setting in zip(lengthscales[:, None], excess[:, None], strict=True):
                evaluate = partial(self._at_ratios, *setting)
                grid = Grid.refined(evaluate, np.linspace(low, high, 16), self.n, highest)
                slices.append(grid.eliminated(RATIO_PRIOR))
                highest = np.maximum(highest, slices[-1][PROFILE])
        else:  # a fixed grid, whose gaps shrink as 1/√n, and which has the prior's ends
            per_decade = max(6, int((2.4 if self.nested else 1.2) * np.sqrt(self.n)))
            ratios = np.linspace(low, high, 6 * per_decade + 1)
            size = max(0 if self.long else self.n**2, 4 * len(highest) * len(ratios))
            step = max(1, ENTRIES_IN_CACHE // size)
            for block in (slice(first, first + step) for first in range(0, len(excess), step)):
                parts = self._at_ratios(lengthscales[block], excess[block], ratios)
                slices.append(eliminated(ratios, parts, RATIO_PRIOR))
        return np.hstack(slices).reshape(-1, len(excess), len(highest))

    def _at_ratios(
        self, lengthscales: np.ndarray, excess: np.ndarray, ratios: np.ndarray, *_: np.ndarray
    ) -> np.ndarray:
        """Return slices at each setting and ratio, as (parts, ratios, settings × series)."""
        (floor, weight), multiples = self._noise(excess, np.zeros(1)), np.exp(2 * ratios)
        if isinstance(self.solver, Dense) and not self.long:
            products = self.solver.sweep(lengthscales, floor, weight, self.y, multiples)
        else:
            floor, weight = (np.outer(part, multiples).ravel() for part in (floor, weight))
            flat = self.solver.products(lengthscales.repeat(len(ratios), 0), floor, weight, self.y)
            products = Products(*(p.reshape(len(excess), len(ratios), *p.shape[1:]) for p in flat))
        held = self.held is not None and self._over_excess(products, ratios)
        parts = held or self._from_products(products, excess[:, None], ratios)
        return np.stack([part.swapaxes(0, 1) for part in parts]).reshape(
            len(parts), len(ratios), -1
        )

    def _over_excess(self, products: Products, ratios: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return both log likelihoods and the best and the mean excess, with the weights `held`.

        The excess then only raises σ. Its prior is a point mass at none, and beyond that is flat in
        log σ, so that the integral is an incomplete gamma function.
        """
        quadratic, basis_determinant, terms = self._least_squares(products)
        least, half = (self.typical_error / np.exp(ratios))[:, None] ** 2, (self.n - terms) / 2
        implied = quadratic / least  # the χ² with no excess
        base = -(products.log_determinant[..., None] + self.n * np.log(2 * np.pi * least)) / 2
        scale = np.maximum(implied / self.n, 1)
        with np.errstate(divide="ignore"):
            beyond = np.log(gammainc(half, implied / 2) / 2) - half * np.log(implied / 2)
        marginal = np.logaddexp(-implied / 2, beyond + gammaln(half))
        marginal += base + (terms * np.log(2 * np.pi * least) - basis_determinant) / 2
        excesses = np.arccosh(np.sqrt([scale, np.maximum(implied / half / 2, 1 + 0.5 / half)]))
        return base - (self.n * np.log(scale) + implied / scale) / 2, marginal, *excesses


class SurfaceOfMeans(Surface):
    """One series under several `means`, which share every factorisation of C.

    It serves `slices` and `at` alone, whose last axis then runs over the means.
    """

    def __init__(self, data: Readings, kernel: str, means: Sequence[Mean]) -> None:
        bases = [data.basis(mean) for mean in means]
        distinct = {column.tobytes(): column for basis in bases for column in basis.T}
        super().__init__(data, kernel, np.column_stack([*distinct.values()]))
        self._used = [[[*distinct].index(column.tobytes()) for column in b.T] for b in bases]
        self.y = np.column_stack([residuals(basis, data.y) for basis in bases])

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
