"""Every table that the claims read, computed from a config in one process, without files.

A scenario or a choice judges the claims on these. A test checks that they are the workflow's.
"""

from dataclasses import replace

import pandas as pd

from fitlimits.oracle.simulation import Design
from fitlimits.studies.dimensions.simulation import dimensions_table
from fitlimits.studies.estimators.local_bias import MORE_DATASETS, local_bias_table
from fitlimits.studies.estimators.simulation import estimators_table
from fitlimits.studies.gp.diagnostics import diagnostic_tables
from fitlimits.studies.gp.settings import diagnostics_of, sizes_of, sweep_of
from fitlimits.studies.gp.summary import summary_table
from fitlimits.studies.oracle import simulation, theory
from fitlimits.studies.oracle.exceptions import exceptions_table
from fitlimits.studies.oracle.mu import mu_table
from fitlimits.studies.oracle.settings import design_of
from fitlimits.studies.sweep import Sweep
from fitlimits.studies.verdict import Config

Results = dict[str, pd.DataFrame]  # tables by their paths in the results folder


def oracle_tables(config: Config, calibration: pd.DataFrame | None = None) -> Results:
    """Return those of oracle/, for the config's observers or those of another `calibration`."""
    own, design = config["oracle"], Design(**design_of(config))
    if calibration is None:
        calibration = theory.calibration_table(own["models"], own["consistencies"], design)
    runs = simulation.runs_table(calibration, design, range(own["runs"]), config["seed"])
    tables = {
        "calibration": calibration,
        "runs": runs,
        "summary": simulation.summary_table(calibration, runs),
        "long_run": simulation.long_run_table(calibration, runs),
        "mu": mu_table(calibration, design, config["seed"]),
        "exceptions": exceptions_table(calibration, design, own["runs"], config["seed"]),
        "bounds": theory.bounds_table(),
        "sampling_range": theory.sampling_range_table(),
        "prior": theory.prior_table(),
    }
    return {f"oracle/{name}.csv": table for name, table in tables.items()}


def gp_tables(config: Config, sweep: Sweep | None = None) -> Results:
    """Return those of gp/, from the config's own sweep or another."""
    counts, sweep = config["gp"]["datasets"], sweep or Sweep(**sweep_of(config))
    summary = summary_table([sweep.fits(range(max(counts)), sizes_of(config))], counts)
    tables = {"summary": summary, **diagnostic_tables(sweep, **diagnostics_of(config))}
    return {f"gp/{name}.csv": table for name, table in tables.items()}


def extension_tables(
    config: Config, estimator: str = "local_ml", more: int = MORE_DATASETS
) -> Results:
    """Return those of claims G6 and G7.

    The paper's fit is made by this `estimator`, and in local_bias.csv on `more` times the datasets.
    """
    keys = "lengthscale", "signal_sd", "noise_sd", "lengthscale_bounds"
    sweep = Sweep(config["seed"], **{key: config["gp"][key] for key in keys}, estimator=estimator)
    own, by_dimension = (config["extensions"][study] for study in ("estimators", "dimensions"))
    truths = [replace(sweep, lengthscale=true) for true in sorted(own["lengthscales"])]
    ranges, datasets = sorted(own["uniform_ranges"]), own["datasets"]
    parts = {
        "estimators": [estimators_table(one, own["sizes"], ranges, datasets) for one in truths],
        "local_bias": [local_bias_table(one, ranges, more * datasets) for one in truths],
        "dimensions": [
            dimensions_table(sweep, dimension, by_dimension["sizes"], by_dimension["datasets"])
            for dimension in sorted(by_dimension["dimensions"])
        ],
    }
    return {
        f"extensions/{name}.csv": pd.concat(own, ignore_index=True) for name, own in parts.items()
    }


def result_tables(config: Config) -> Results:
    """Return all tables that the claims and the default report read."""
    return oracle_tables(config) | gp_tables(config) | extension_tables(config)
