"""The paper's stated goal: p(μ), the distribution over stimuli of the probability of a yes."""

import numpy as np
import pandas as pd
from scipy.special import betainc, ndtr

from fitlimits.oracle.counts import Counts
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.recipe import recipe_posterior
from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator
from fitlimits.studies.oracle.simulation import CONDITION, draw_run, observers

EDGES = np.arange(21) / 20  # of the bins of μ


def mu_table(calibration: pd.DataFrame, design: Design, seed: int) -> pd.DataFrame:
    """Return the true and the estimated share of stimuli in each bin of μ, for each condition.

    The estimate is what one experiment gives: that of run 0 in oracle/runs.csv.
    """
    tables = []
    for condition, observer in observers(calibration).items():
        _, passes, positives = draw_run(observer, design, generator(seed, "oracle", *condition, 0))
        bins = {"mu_low": EDGES[:-1], "mu_high": EDGES[1:], "true": true_shares(observer)}
        estimate = estimated_shares(Counts.tally(passes, positives))
        tables.append(pd.DataFrame(dict(zip(CONDITION, condition, strict=True)) | bins | estimate))
    return pd.concat(tables, ignore_index=True)


def true_shares(observer: Observer) -> np.ndarray:
    """Return the exact probability of each bin of μ.

    μ rises with the internal variable v, so P(μ ≤ edge) = P(v ≤ v*), where bisection finds the v*
    at which μ reaches the edge. v is an equal mixture of the two categories' Gaussians.
    """
    centres, sds = observer.categories()
    reach = abs(observer.a) + 10 * sds.max()
    # μ only approaches lapse / 2 and 1 − lapse / 2, but may reach them by rounding. If they are
    # edges, a tiny shift of the edges away from ½ keeps such values in the inner bin.
    edges = 0.5 + (EDGES[1:-1] - 0.5) * (1 + 1e-12)
    v = np.zeros(len(edges))
    for step in reach / 2.0 ** np.arange(1, 54):
        v += np.where(observer.probability(v) <= edges, step, -step)
    return np.diff(ndtr((v - centres) / sds).mean(axis=0), prepend=0, append=1)


def estimated_shares(counts: Counts) -> dict[str, np.ndarray]:
    """Return the posterior mean of each bin's probability, and its central 95% credible interval.

    The mean is the paper's p(μ) ≈ Σᵢ wᵢ Beta(μ | aᵢ, bᵢ), over a grid with posterior weights wᵢ.
    All three are NaN if the paper's recipe has no mode.
    """
    mean = low = high = np.full(len(EDGES) - 1, np.nan)
    if grid := recipe_posterior(counts):
        shares = np.diff(betainc(grid.a[:, None], grid.b[:, None], EDGES))  # grid points × bins
        mean, weights = grid.weights @ shares, grid.weights
        low, high = np.quantile(shares, [0.025, 0.975], 0, weights=weights, method="inverted_cdf")
    return {"estimated": mean, "estimated_low": low, "estimated_high": high}
