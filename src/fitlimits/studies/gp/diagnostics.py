"""Closer looks at small n: the role of the bounds, the likelihood's shape, and degeneracy."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from fitlimits.gp.local_fit import RATIO_BOUNDS, ROUNDING
from fitlimits.gp.process import GaussianProcess
from fitlimits.studies.gp.large_sample import large_sample_tables
from fitlimits.studies.gp.summary import MASS_RANGE, summarise
from fitlimits.studies.sweep import PAPERS_FITS, Sample, Sweep


def diagnostic_tables(
    sweep: Sweep,
    datasets: int,
    profile_n: int,
    sizes: Sequence[int],
    other_bounds: Sequence[tuple[float, float]],
    large_sample: int,
    large_sample_sizes: list[int],
) -> dict[str, pd.DataFrame]:
    """Return each table gp/NAME.csv by its name. The arguments come from `diagnostics_of`.

    The refits and the large sample serve claims about the paper's fit, so under another estimator
    their tables are empty.
    """
    papers = sweep.estimator in PAPERS_FITS
    few, fitted = sweep.draw(range(datasets), profile_n), sweep.process(sweep.fit_kernel)
    modes, bounds = modes_table(few, fitted), [sweep.lengthscale_bounds, *other_bounds]
    return {
        "bound_sensitivity": bound_sensitivity(sweep, datasets, bounds if papers else [], sizes),
        "modes": modes,
        "mass": mass_table(few, fitted, modes["mode"].to_numpy()),
        "profile": profile_table(few, fitted, modes),
        "degeneracy": degeneracy_table(few, fitted),
        **large_sample_tables(sweep, large_sample, large_sample_sizes if papers else []),
    }


def bound_sensitivity(
    sweep: Sweep, datasets: int, bounds: Sequence[tuple[float, float]], sizes: Sequence[int]
) -> pd.DataFrame:
    """Refit at the given sizes under each pair of bounds that holds the starting lengthscale."""
    samples, tables = list(sweep.samples(range(datasets), sizes)), {}
    for high, low in sorted({(high, low) for low, high in bounds}):
        if low < sweep.lengthscale < high:
            own = replace(sweep, lengthscale_bounds=(low, high))
            fits = pd.concat([own.fit(*sample) for sample in samples], ignore_index=True)
            tables[low, high] = summarise(fits)
    names = ["lower_bound", "upper_bound"]
    if not tables:
        return pd.DataFrame(columns=[*names, "n"])
    return pd.concat(tables, names=names).reset_index(names)


def _covariances(sample: Sample, process: GaussianProcess) -> np.ndarray:
    """Return K without noise: n × n on the even grid, else datasets × n × n."""
    x = np.arange(sample.y.shape[1]) if sample.x is None else sample.x
    return process.covariance(x, x)


def _profiles(
    sample: Sample, truth: GaussianProcess, lengthscales: np.ndarray, fit_sds: bool = False
) -> np.ndarray:
    """Return log likelihoods, lengthscales × datasets. Both sds are true, or else at their best."""
    rows, n = [], sample.y.shape[1]
    ratios = np.geomspace(*RATIO_BOUNDS, 129) if fit_sds else [truth.noise_sd / truth.signal_sd]
    for lengthscale in lengthscales:
        unit = replace(truth, lengthscale=lengthscale, signal_sd=1)
        values, vectors = np.linalg.eigh(_covariances(sample, unit))
        spectra = values.clip(0)[..., None] + np.square(ratios)  # … × n × ratios
        quadratic = np.vecmat(np.vecmat(sample.y, vectors) ** 2, 1 / spectra)
        variance = quadratic / n if fit_sds else truth.signal_sd**2
        scaled = n * np.log(2 * np.pi * variance) + quadratic / variance
        rows.append(-(scaled + np.log(spectra).sum(-2)).min(1) / 2)
    return np.array(rows)


def modes_table(sample: Sample, truth: GaussianProcess, fit_sds: bool = False) -> pd.DataFrame:
    """Return each dataset's best lengthscale, and the share of its likelihood left of that.

    The search covers e⁻⁶ to e⁶ times the truth in steps of 1%, and the share is over lengthscales
    from 0 to MASS_RANGE times the truth. Both are NaN where the likelihood is no higher than at the
    shortest lengthscale, since the dataset then shows only noise.
    """
    grid = truth.lengthscale * np.exp(np.linspace(-6, 6, 1200))
    profiles = _profiles(sample, truth, grid, fit_sds)
    modes = np.where(profiles.max(0) > profiles[0] + ROUNDING, grid[profiles.argmax(0)], np.nan)
    left = np.where(np.isnan(modes), np.nan, _mass_left(sample, truth, modes, MASS_RANGE, fit_sds))
    return pd.DataFrame({"dataset": np.arange(len(modes)), "mode": modes, "mass_left": left})


def _mass_left(
    sample: Sample, truth: GaussianProcess, modes: np.ndarray, multiple: float, fit_sds: bool
) -> np.ndarray:
    """Return each dataset's posterior probability that the lengthscale is below its mode.

    The prior is uniform from 0 to `multiple` times the truth, and the integral a midpoint rule.
    """
    midpoints = truth.lengthscale * multiple * (np.arange(500) + 0.5) / 500
    posterior = softmax(_profiles(sample, truth, midpoints, fit_sds), axis=0)
    return np.where(midpoints[:, None] < modes, posterior, 0).sum(0)


def mass_table(
    sample: Sample, truth: GaussianProcess, modes: np.ndarray, fit_sds: bool = False
) -> pd.DataFrame:
    """Return the mean mass left of the mode, over MASS_RANGE and over half and twice that range.

    A dataset whose mode is past the range would have all of its mass on the left, whatever the
    likelihood's shape, so only the `datasets` whose mode is within the range are averaged.
    """
    rows = []
    for multiple in MASS_RANGE / 2, MASS_RANGE, MASS_RANGE * 2:
        left = pd.Series(_mass_left(sample, truth, modes, multiple, fit_sds))
        within = left[modes < multiple * truth.lengthscale]
        rows.append((multiple, len(within), within.mean(), within.sem()))
    return pd.DataFrame(rows, columns=["range", "datasets", "mass_left", "mass_left_se"])


def profile_table(sample: Sample, truth: GaussianProcess, modes: pd.DataFrame) -> pd.DataFrame:
    """Return one dataset's likelihood profile, from 0 to MASS_RANGE times the true lengthscale.

    Of the datasets with a mode in that range, it is the one whose mode is nearest the median of
    all modes. If there is none, it is the first dataset.
    """
    longest = MASS_RANGE * truth.lengthscale
    gaps = (modes["mode"] - modes["mode"].quantile(0.5, "lower")).abs()
    typical = modes.iloc[gaps.where(modes["mode"] < longest, np.inf).argmin()]
    dataset, n = int(typical["dataset"]), sample.y.shape[1]
    grid = np.linspace(0, longest, 501)[1:]
    heights = _profiles(sample.part(n, slice(dataset, dataset + 1)), truth, grid)[:, 0]
    own = {"dataset": dataset, "n": n, "mode": typical["mode"]}
    return pd.DataFrame(own | {"lengthscale": grid, "log_likelihood": heights})


def degeneracy_table(sample: Sample, truth: GaussianProcess) -> pd.DataFrame:
    """Compare K, as its lengthscale grows, with the unconstrained estimate yyᵀ of the covariance.

    That is the paper's (y − ȳ)(y − ȳ)ᵀ about the known mean of zero. The effective rank is
    (tr K)² / tr K², and the alignment the mean cosine between the matrices. The lengthscale runs
    from an eighth of the span of x to 256 spans, whatever the truth.
    """
    y = sample.y
    rank = np.linalg.matrix_rank(y[:, :, None] * y[:, None], hermitian=True).max()
    rows = []
    for lengthscale in (sample.y.shape[1] - 1) * 2.0 ** np.arange(-3, 9):
        matrices = _covariances(sample, replace(truth, lengthscale=lengthscale))
        size = np.linalg.norm(matrices, axis=(-2, -1))
        cosines = ((y[:, None] @ matrices)[:, 0] * y).sum(1) / (y**2).sum(1) / size
        effective = (np.trace(matrices, axis1=-2, axis2=-1) / size) ** 2
        rows.append((lengthscale, effective.mean(), cosines.mean(), rank))
    return pd.DataFrame(
        rows, columns=["lengthscale", "effective_rank", "alignment", "estimate_rank"]
    )
