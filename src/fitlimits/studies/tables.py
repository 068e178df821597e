"""Every table that the claims read, computed from a config in one process, without files.

A scenario or a choice judges the claims on these. A test checks that they are the workflow's.
"""

import pandas as pd

from fitlimits.gp.process import GaussianProcess
from fitlimits.oracle.simulation import Design
from fitlimits.studies.dimensions.simulation import dimensions_table
from fitlimits.studies.estimators.local_bias import local_bias_table
from fitlimits.studies.estimators.simulation import estimators_table
from fitlimits.studies.gp.diagnostics import diagnostic_tables
from fitlimits.studies.gp.settings import diagnostics_of, sweep_of
from fitlimits.studies.gp.simulation import Sweep
from fitlimits.studies.gp.summary import summary_table
from fitlimits.studies.oracle import simulation, theory
from fitlimits.studies.oracle.exceptions import exceptions_table
from fitlimits.studies.oracle.mu import mu_table
from fitlimits.studies.oracle.settings import design_of
from fitlimits.studies.verdict import Config


def oracle_tables(config: Config) -> dict[str, pd.DataFrame]:
    own, design = config["oracle"], Design(**design_of(config))
    calibration = theory.calibration_table(own["models"], own["consistencies"], design)
    runs = simulation.runs_table(calibration, design, range(own["runs"]), config["seed"])
    return {
        "calibration": calibration,
        "runs": runs,
        "summary": simulation.summary_table(calibration, runs),
        "long_run": simulation.long_run_table(calibration, runs),
        "mu": mu_table(calibration, design, config["seed"]),
        "exceptions": exceptions_table(calibration, design, config["seed"]),
        "bounds": theory.bounds_table(),
        "sampling_range": theory.sampling_range_table(),
        "prior": theory.prior_table(),
    }


def gp_tables(config: Config) -> dict[str, pd.DataFrame]:
    own, sweep = config["gp"], Sweep(**sweep_of(config))
    fits = sweep.fits(range(max(own["datasets"])), own["max_n"])
    summary = summary_table([fits], own["datasets"])
    return {"summary": summary, **diagnostic_tables(sweep, **diagnostics_of(config))}


def extension_tables(config: Config) -> dict[str, pd.DataFrame]:
    gp, seed, bounds = config["gp"], config["seed"], config["gp"]["lengthscale_bounds"]
    sds = {key: gp[key] for key in ("signal_sd", "noise_sd")}
    own, estimators, local = config["extensions"]["estimators"], [], []
    for true in own["lengthscales"]:
        truth, ranges = sds | {"lengthscale": true}, own["uniform_ranges"]
        process, datasets = GaussianProcess(**truth), own["datasets"]
        estimators.append(estimators_table(truth, own["sizes"], ranges, datasets, seed))
        local.append(local_bias_table(process, bounds, ranges, datasets, seed))
    own, process = config["extensions"]["dimensions"], GaussianProcess(gp["lengthscale"], **sds)
    dimensions = [
        dimensions_table(process, bounds, dimension, own["sizes"], own["datasets"], seed)
        for dimension in sorted(own["dimensions"])
    ]
    parts = {"estimators": estimators, "local_bias": local, "dimensions": dimensions}
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}


def result_tables(config: Config) -> dict[str, pd.DataFrame]:
    """Return the tables that the claims and the report read, by their paths in the results."""
    folders = {"oracle": oracle_tables, "gp": gp_tables, "extensions": extension_tables}
    return {
        f"{folder}/{name}.csv": table
        for folder, tables in folders.items()
        for name, table in tables(config).items()
    }
