"""The simulated datasets of the main study."""

from collections.abc import Iterable

import numpy as np

from fitlimits.gp.process import GaussianProcess
from fitlimits.seeds import generator


def draw_datasets(
    truth: GaussianProcess, datasets: Iterable[int], points: int, seed: int
) -> np.ndarray:
    """Return the numbered datasets at x = 1..points. Each depends on its own number alone."""
    factor = truth.factor(np.arange(1, points + 1))
    noise = (generator(seed, "gp", dataset).standard_normal(points) for dataset in datasets)
    return np.array([factor @ z for z in noise])
