"""The stimuli, as plain data. The design is the supplement's; the parameters are ours."""

from typing import Any

import numpy as np

from fitlimits.errors import InputError
from fitlimits.gp.likelihood import Likelihood
from fitlimits.gp.local_fit import STATUSES, fit_locally
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.choice import solver_for
from fitlimits.seeds import generator

FORMAT_VERSION = 1
# The supplement's multiples of the maximum-likelihood lengthscale, as logs.
LOG_FACTORS = (0.0, 1.0, 0.5, -1.0, -1.5, -2.5)
CURVE_POINTS, MAX_DRAWS = 241, 300

Task = dict[str, Any]
Stimuli = dict[str, Any]


def progressive(settings: dict[str, Any], seed: int) -> Stimuli:
    """Draw the relationships of each set from that set's kernel."""
    sets = []
    for number, kernel in enumerate(settings["sets"], 1):
        process = GaussianProcess(signal_sd=1, noise_sd=settings["noise_sd"], **kernel)
        x = np.arange(settings["given"] + settings["judgments"])
        least_height = 3.5 * float(np.hypot(1, settings["noise_sd"]))
        tasks = []
        for draw in range(1, settings["relationships"] + 1):
            y = process.sample(x, generator(seed, "progressive", number, draw))
            # The axis must not depend on the hidden values, or it would hint at them.
            height = max(least_height, 1.1 * np.abs(y[: settings["given"]]).max())
            tasks.append(_drawing(f"set{number}_draw{draw}", y, settings["given"], height))
        sets.append(tasks)
    return _stimuli("progressive", sets, settings)


def unconventional(settings: dict[str, Any], seed: int) -> Stimuli:
    """Return the step function, then the sawtooth. Neither is random."""
    shapes = {
        "step": lambda phase: np.where(phase < 0.5, -1.0, 1.0),
        "sawtooth": lambda p: 2 * p - 1,
    }
    tasks = []
    for name, shape in shapes.items():
        given, judgments, period = (settings[name][key] for key in ("given", "judgments", "period"))
        y = shape(np.arange(given + judgments) % period / period)
        tasks.append(_drawing(name, y, given, height=2.0))
    return _stimuli("unconventional", [tasks], settings)


def occam(settings: dict[str, Any], seed: int) -> Stimuli:
    """Draw small datasets, each with its generating function and six fits."""
    tasks = [_ranking(number, settings, seed) for number in range(1, settings["datasets"] + 1)]
    return _stimuli("occam", [tasks], settings)


EXPERIMENTS = {"progressive": progressive, "unconventional": unconventional, "occam": occam}


def _stimuli(experiment: str, sets: list[list[Task]], settings: dict[str, Any]) -> Stimuli:
    """Each participant gets one of the `sets`."""
    return {
        "format_version": FORMAT_VERSION,
        "experiment": experiment,
        "settings": settings,
        "sets": sets,
    }


def _rounded(values: np.ndarray) -> list[float]:
    return np.round(values, 4).tolist()


def _drawing(name: str, y: np.ndarray, given: int, height: float) -> Task:
    x = np.arange(1, len(y) + 1)
    return {
        "name": name,
        "kind": "drawing",
        "height": round(float(height), 1),
        "given_x": _rounded(x[:given]),
        "given_y": _rounded(y[:given]),
        "x": _rounded(x[given:]),
        "hidden_y": _rounded(y[given:]),
    }


def _ranking(number: int, settings: dict[str, Any], seed: int) -> Task:
    """Draw until the fit is a proper maximum: multiples of a runaway would all look alike."""
    truth = GaussianProcess(settings["lengthscale"], 1, settings["noise_sd"])
    grid = np.linspace(0, settings["span"], CURVE_POINTS)
    for draws in range(1, MAX_DRAWS + 1):
        rng = generator(seed, "occam", number, draws)
        function = GaussianProcess(truth.lengthscale, 1, 1e-5).sample(grid, rng)
        chosen = np.sort(rng.choice(np.arange(4, CURVE_POINTS - 4, 4), settings["points"], False))
        x, y = grid[chosen], rng.normal(function[chosen], truth.noise_sd)
        if best := _global_maximum(x, y):
            break
    else:
        raise InputError(
            f"stimuli.occam: none of {MAX_DRAWS} datasets had a fit with both signal and noise. "
            "Use more points, or a lengthscale between their spacing and their span."
        )

    curves = [_curve("true", None, truth, x, y, function)]
    for factor in LOG_FACTORS:
        fit = GaussianProcess(best.lengthscale * np.exp(factor), best.signal_sd, best.noise_sd)
        name = f"ml_exp({factor:g})" if factor else "ml"
        curves.append(_curve(name, factor, fit, x, y, fit.predict(x, y, grid)[0]))
    return {
        "name": f"dataset{number}",
        "kind": "ranking",
        "height": round(1.1 * max(*np.abs(y), *(np.abs(c["y"]).max() for c in curves)), 4),
        "given_x": _rounded(x),
        "given_y": _rounded(y),
        "x": _rounded(grid),
        "curves": curves,
        "discarded_draws": draws - 1,
    }


def _global_maximum(x: np.ndarray, y: np.ndarray) -> GaussianProcess | None:
    """Return the zero-mean fit, or None if it runs away or finds no signal or no noise.

    A running study must get the same stimuli when it is rebuilt, so keep these starts and bounds.
    """
    spacing, span, n = np.median(np.diff(x)), np.ptp(x), len(x)
    log_lengthscales = np.linspace(np.log(spacing / 2), np.log(3 * span), 8)
    starts = np.reshape(np.meshgrid(log_lengthscales, [-4, -2, 0]), (2, -1))
    count, solver = starts.shape[1], solver_for("rbf", y[None], x[:, None])
    likelihood = Likelihood(solver, np.zeros(count, int), np.full(count, n))
    guess = np.eye(2)[..., None].repeat(count, -1) / np.sqrt(n)
    bounds = spacing / 10, 100 * span
    fits = fit_locally(likelihood, starts, guess, likelihood.white_noise(), bounds)
    best = fits.value.argmax()
    if STATUSES[fits.status[best]] != "ok":
        return None
    scales = np.exp(fits.position[:, [best]])
    terms = solver.terms(np.array([0]), np.array([n]), scales[:1], scales[1])
    signal_sd = np.sqrt(terms.quadratic.item() / n)
    return GaussianProcess(scales[0].item(), signal_sd, signal_sd * scales[1].item())


def _curve(
    name: str,
    factor: float | None,
    process: GaussianProcess,
    x: np.ndarray,
    y: np.ndarray,
    values: np.ndarray,
) -> dict[str, Any]:
    return {
        "name": name,
        "log_factor": factor,
        "lengthscale": round(np.asarray(process.lengthscale).item(), 4),
        "log_likelihood": round(process.log_likelihood(x, y), 4),
        "y": _rounded(values),
    }
