"""The studies' tables under each of the other choices that `choices/settings.py` lists."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from fitlimits.errors import InputError
from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator
from fitlimits.studies.gp.diagnostics import mass_table, modes_table
from fitlimits.studies.gp.large_sample import MANY
from fitlimits.studies.gp.settings import diagnostics_of, sizes_of, sweep_of
from fitlimits.studies.oracle.settings import design_of
from fitlimits.studies.oracle.simulation import CONDITION
from fitlimits.studies.oracle.theory import calibration_table
from fitlimits.studies.sweep import Sweep
from fitlimits.studies.tables import Results, extension_tables, gp_tables, oracle_tables
from fitlimits.studies.verdict import Config

PLAIN_SIZES = {1, *range(3, 11), 12, 21, 24, 30}  # those that the claims need, up to 30


def _exact_integral(config: Config) -> Results:
    """The further runs of claim O2 are too many for the integral, and are left out."""
    tables = _without_further_runs(oracle_tables(config))
    for table in (tables[f"oracle/{name}.csv"] for name in ("runs", "summary", "long_run")):
        for column in table.filter(like="beta_exact"):
            table[column.replace("_exact", "")] = table[column]
    prior = tables["oracle/prior.csv"]
    prior["beta"] = prior["estimate"]
    return tables


def _without_further_runs(tables: Results) -> Results:
    return tables | {"oracle/exceptions.csv": tables["oracle/exceptions.csv"][:0]}


def _plain_means(config: Config) -> Results:
    tables = oracle_tables(config)
    plain = tables["oracle/summary.csv"]
    means = plain.eval("expected_deviance = computed \n midline = (lower + upper) / 2")
    errors = {f"{name}_se": 0.0 for name in ("beta", "lower", "upper", "midline")}
    return tables | {"oracle/long_run.csv": means.assign(**errors)}


def _rough_observers(config: Config) -> Results:
    """Calibrate each condition to targets that are off at random, as tuning by hand would be."""
    own, rows, intended = config["oracle"], [], {}
    for number, model in enumerate(own["models"], 1):
        for target in own["consistencies"]:
            errors = generator(config["seed"], "rough", number, target).uniform(-1, 1, 2)
            rough = model | {"accuracy": model["accuracy"] + 0.005 * errors[0]}
            intended[reached := target + 0.01 * errors[1]] = target
            row = calibration_table([rough], [reached], Design(**design_of(config)))
            rows.append(row.assign(model=number))
    tables = oracle_tables(config, pd.concat(rows, ignore_index=True))
    return {name: table.replace({CONDITION[1]: intended}) for name, table in tables.items()}


def _papers_sizes(config: Config) -> Results:
    config["gp"]["diagnostics"]["large_sample"] = min(MANY, max(config["gp"]["datasets"]))
    return _without_further_runs(oracle_tables(config)) | gp_tables(config)


def _plain_scipy(config: Config) -> Results:
    """SciPy takes a thousand times as long, so it fits fewer datasets, at fewer sizes."""
    gp, extensions = config["gp"], config["extensions"]
    most, closer = extensions["choices"]["datasets"], gp["diagnostics"]
    gp["sizes"] = [n for n in sizes_of(config) if n in PLAIN_SIZES] or sizes_of(config)[:1]
    gp["datasets"] = [min(most // 2 + 1, max(gp["datasets"]))]
    closer |= {"large_sample": min(most, closer["large_sample"]), "sizes": [min(closer["sizes"])]}
    by_dimension = extensions["dimensions"]
    by_dimension["datasets"] = min(most // 4 + 2, by_dimension["datasets"])
    by_dimension["dimensions"] = {min(by_dimension["dimensions"]), max(by_dimension["dimensions"])}
    sweep = replace(Sweep(**sweep_of(config)), estimator="plain_scipy")
    return gp_tables(config, sweep) | extension_tables(config, "plain_scipy", more=1)


def _bounded(low: float, high: float, config: Config) -> Results:
    truths = config["gp"]["lengthscale"], *config["extensions"]["estimators"]["lengthscales"]
    if not low < min(truths) <= max(truths) < high:
        raise InputError("a true length-scale is outside these bounds")
    config["gp"]["lengthscale_bounds"] = [low, high]
    return gp_tables(config) | extension_tables(config)


def _short_range(config: Config) -> Results:
    tables = gp_tables(config)
    return tables | {"gp/mass.csv": tables["gp/mass.csv"][:1]}


def _fitted_sds(config: Config) -> Results:
    sweep, closer = Sweep(**sweep_of(config)), diagnostics_of(config)
    few, truth = (
        sweep.draw(range(closer["datasets"]), closer["profile_n"]),
        sweep.process(sweep.fit_kernel),
    )
    modes = modes_table(few, truth, fit_sds=True)
    mass = mass_table(few, truth, np.asarray(modes["mode"]), fit_sds=True)
    return gp_tables(config) | {"gp/modes.csv": modes, "gp/mass.csv": mass}


_ALTERNATIVES: dict[str, Callable[[Config], Results]] = {
    "exact_integral": _exact_integral,
    "plain_means": _plain_means,
    "rough_observers": _rough_observers,
    "papers_sizes": _papers_sizes,
    "plain_scipy": _plain_scipy,
    "narrow_bounds": partial(_bounded, 1e-2, 1e2),
    "wide_bounds": partial(_bounded, 1e-8, 1e8),
    "short_range": _short_range,
    "fitted_sds": _fitted_sds,
}


def alternative_tables(choice: str, config: Config) -> Results:
    """Return the tables of the studies that a choice touches; InputError if it cannot apply."""
    return _ALTERNATIVES[choice](deepcopy(config))
