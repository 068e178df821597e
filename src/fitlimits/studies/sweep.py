"""The one way from settings to simulated datasets and their fitted lengthscales."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from fitlimits.gp.custom import kernel_from
from fitlimits.gp.prefixes import each_lengthscale, fit_prefixes
from fitlimits.gp.process import GaussianProcess
from fitlimits.seeds import generator
from fitlimits.studies.one_by_one import each_fit, estimator_from
from fitlimits.studies.own_functions import named

# In these designs the inputs are uniform in a cube, whose side depends on n and the dimensions.
SIDES: dict[str, Callable[[int, int], float]] = {
    "same_density": lambda n, dimensions: n ** (1 / dimensions),  # one point in a unit volume
    "same_distances": lambda n, dimensions: n / dimensions**0.5,  # mean squared distance n²/6
}
# The paper's fit, by our optimiser and by SciPy's. The second serves the target `choices` alone.
PAPERS_FITS = "local_ml", "plain_scipy"
ENTRIES_IN_CACHE = 50_000  # of the covariance matrices that are factorised in one call


@dataclass(frozen=True)
class Sample:
    """Some numbered `datasets`.

    Attributes:
        x: The inputs, datasets × points × dimensions, or None on the even grid 1, 2, …
        y: The values, datasets × points.
    """

    datasets: range
    x: np.ndarray | None
    y: np.ndarray

    @property
    def inputs(self) -> np.ndarray:
        """Return `x`, with the even grid written out."""
        grid = np.arange(1.0, self.y.shape[1] + 1)[:, None]
        return np.broadcast_to(grid, (*self.y.shape, 1)) if self.x is None else self.x

    def part(self, points: int, rows: slice = slice(None)) -> "Sample":
        """Return the first points of some datasets."""
        x = None if self.x is None else self.x[rows, :points]
        return Sample(self.datasets[rows], x, self.y[rows, :points])


@dataclass(frozen=True)
class Sweep:
    """How datasets are drawn and fitted. The fields are `seed` and keys of the config's `gp`.

    Datasets of different `streams` are independent. The main study's stream is empty.
    """

    seed: int
    lengthscale: float
    signal_sd: float
    noise_sd: float
    lengthscale_bounds: tuple[float, float]
    kernel: str = "rbf"
    fit_kernel: str = "rbf"
    inputs: str = "even"
    known: tuple[str, ...] = ()
    estimator: str = "local_ml"
    dimensions: int = 1
    lengthscales: str = "shared"
    stream: tuple[str | float, ...] = ()

    @property
    def truth(self) -> dict[str, float]:
        """Return the true parameters by name."""
        return {key: getattr(self, key) for key in ("lengthscale", "signal_sd", "noise_sd")}

    @property
    def scales(self) -> int:
        """Return the number of lengthscales that are fitted."""
        return self.dimensions if self.lengthscales == "separate" else 1

    def process(self, kernel: str) -> GaussianProcess:
        """Return the process with the true parameters and this kernel."""
        truth = self.lengthscale, self.signal_sd, self.noise_sd
        return GaussianProcess(*truth, kernel=named(kernel, kernel_from))

    def fits(self, datasets: range, sizes: Sequence[int]) -> pd.DataFrame:
        """Draw the numbered datasets, and return a row for each one's fit at each size."""
        tables = [self.fit(sample, own) for sample, own in self.samples(datasets, sizes)]
        if len(tables) == 1:
            return tables[0]
        return pd.concat(tables).sort_values("dataset", kind="stable", ignore_index=True)

    def draw(self, datasets: range, points: int) -> Sample:
        """Return the numbered datasets at one size."""
        return next(self.samples(datasets, [points]))[0]

    def samples(self, datasets: range, sizes: Sequence[int]) -> Iterator[tuple[Sample, list[int]]]:
        """Yield samples, each with the `sizes` whose datasets are its first points.

        On a line one sample serves all sizes, and in a cube each has its own. Values are y = L z,
        with L Lᵀ the covariance. Each dataset has its own random streams, so it is the same
        whichever others are drawn, and at whichever other sizes.
        """
        truth, most = self.process(self.kernel), max(sizes)

        def streams(name: str) -> Iterator[np.random.Generator]:
            return (generator(self.seed, *self.stream, name, number) for number in datasets)

        if self.inputs in SIDES:
            normals = np.array(
                [rng.normal(size=(most, 1 + self.dimensions)) for rng in streams("cube")]
            )
            for n in sorted(sizes):
                x = SIDES[self.inputs](n, self.dimensions) * ndtr(normals[:, :n, 1:])
                yield Sample(datasets, x, _coloured(truth, x, normals[:, :n, 0])), [n]
            return
        z = np.array([rng.standard_normal(most) for rng in streams("gp")])
        if self.inputs == "even":
            y = np.matvec(truth.factor(np.arange(1, most + 1)), z)
            yield Sample(datasets, None, y), sorted(sizes)
        else:
            x = np.cumsum([rng.exponential(size=(most, 1)) for rng in streams("gaps")], axis=1)
            yield Sample(datasets, x, _coloured(truth, x, z)), sorted(sizes)

    def fit(self, sample: Sample, sizes: Sequence[int]) -> pd.DataFrame:
        """Return the rows of gp/fits.parquet for the first n points, at each n in `sizes`."""
        fitted = self.process(self.fit_kernel)
        if self.estimator not in ("local_ml", "global_ml"):
            estimates = self._estimates(sample, sorted(sizes), fitted)
            return _table(estimates, sample.datasets, sorted(sizes), self)
        fits = fit_prefixes(
            sample.y,
            lengthscale=self.lengthscale,
            signal_sd=self.signal_sd,
            noise_sd=self.noise_sd,
            lengthscale_bounds=self.lengthscale_bounds,
            kernel=fitted.kernel,
            x=sample.x,
            known=self.known,
            sizes=sizes,
            separate=self.scales > 1,
            highest=self.estimator == "global_ml",
        )
        return fits.assign(dataset=fits["dataset"] + sample.datasets.start)

    def _estimates(self, sample: Sample, sizes: list[int], fitted: GaussianProcess) -> np.ndarray:
        """Return an estimator's lengthscales, datasets × sizes × dimensions, with NaN for none."""
        if self.estimator == "recommended":
            from fitlimits.studies.medians import posterior_medians

            parts = map(sample.part, sizes)
            return np.stack([posterior_medians(p.x, p.y, fitted.kernel) for p in parts], axis=1)
        if self.estimator == "plain_scipy":
            from fitlimits.gp.plain import plain_fit

            scales = np.full(self.scales, self.lengthscale) if self.scales > 1 else self.lengthscale
            options = replace(fitted, lengthscale=scales), self.lengthscale_bounds, self.known
            function: Any = lambda x, y, _: plain_fit(x, y, *options)  # noqa: E731
        else:
            function = named(self.estimator, estimator_from)
        data = sample.datasets, sample.inputs, sample.y
        return each_fit(function, self.estimator, *data, sizes, self.truth)


def _coloured(truth: GaussianProcess, x: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return L z for each dataset, where L Lᵀ is the covariance at its own inputs."""
    y, step = np.empty_like(z), max(1, ENTRIES_IN_CACHE // z.shape[1] ** 2)
    for part in (slice(first, first + step) for first in range(0, len(x), step)):
        covariance = truth.covariance(x[part], x[part]) + truth.noise_sd**2 * np.eye(z.shape[1])
        y[part] = np.matvec(np.linalg.cholesky(covariance), z[part])
    return y


def _table(estimates: np.ndarray, datasets: range, sizes: list[int], sweep: Sweep) -> pd.DataFrame:
    """Return the columns of `fit_prefixes`, for an estimator that gives lengthscales alone."""
    logs = np.log(estimates).reshape(-1, sweep.dimensions)
    lacking, high = "no_signal", np.log(sweep.lengthscale_bounds[1]) - 1e-6
    if sweep.estimator == "recommended":  # whose prior takes the place of the bounds
        lacking, high = "unidentified", np.inf
    conditions = np.isnan(logs[:, 0]), (logs >= high).any(1)
    return pd.DataFrame(
        {
            "dataset": np.repeat(datasets, len(sizes)),
            "n": np.tile(sizes, len(datasets)),
            "log_lengthscale": logs.mean(1),
            **dict.fromkeys(["log_signal_sd", "log_noise_sd", "log_likelihood"], np.nan),
            "status": np.select(conditions, [lacking, "runaway"], "ok"),
            **each_lengthscale(logs.T[: sweep.scales]),
        }
    )
