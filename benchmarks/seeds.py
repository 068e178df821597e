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

from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.provenance import provenance, software
from fitlimits.studies.catalogue import DEFAULT
from fitlimits.studies.tables import result_tables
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
