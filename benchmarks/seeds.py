"""Judge every claim under seeds 1 to 20: python benchmarks/seeds.py [FOLDER]

This calls the studies' functions directly, without Snakemake or figures. It also judges a small run
under each seed, which may leave a claim untested but must not give it another verdict. It exits
with 1 if a verdict depends on the seed or on the size of the run.

With a FOLDER, each seed's tables and provenance are kept in FOLDER/SEED, for `fitlimits verify`.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from fitlimits.gp.process import GaussianProcess
from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.provenance import provenance, software
from fitlimits.studies.catalogue import DEFAULT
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
from fitlimits.studies.verdict import NOT_TESTED, Config

SEEDS = range(1, 21)
SMALL = {
    "oracle": {"runs": 10},
    "gp": {"datasets": [100], "max_n": 40, "diagnostics": {"large_sample": 1000}},
    "extensions": {
        "estimators": {"sizes": [3, 4, 5, 7, 10], "datasets": 100},
        "dimensions": {"dimensions": [1, 8], "sizes": [5, 10], "datasets": 100},
    },
}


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


def keep(tables: dict[str, pd.DataFrame], config: Config, folder: Path) -> None:
    """Write the tables and their provenance as the workflow would."""
    for name, table in tables.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        table.to_csv(folder / name, index=False)
    record = provenance(config, software({}), folder, [folder / name for name in tables])
    (folder / "provenance.json").write_text(json.dumps(record, indent=2) + "\n")


def verdicts(settings: Config, folder: Path | None = None) -> pd.DataFrame:
    """Print how many seeds give each claim each verdict. Return the verdicts, claims × seeds."""
    columns = {}
    for seed in SEEDS:
        config = resolve(settings | {"seed": seed})
        tables = result_tables(config)
        claims = claims_table(DEFAULT, tables.__getitem__, config)
        if folder:
            keep(tables | {"claims.csv": claims}, config, folder / str(seed))
        columns[seed] = claims.set_index("id")["verdict"]
    table = pd.DataFrame(columns)
    print(table.apply(pd.Series.value_counts, axis=1).fillna(0).astype(int), flush=True)
    return table


if __name__ == "__main__":
    print("The default run")
    default = verdicts({}, Path(sys.argv[1]) if sys.argv[1:] else None)
    print("A small run")
    small = verdicts(SMALL)
    stable = (default.nunique(axis=1) == 1).all() and (default != NOT_TESTED).all(axis=None)
    sys.exit(0 if stable and ((small == default) | (small == NOT_TESTED)).all(axis=None) else 1)
