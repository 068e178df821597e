"""A results folder as `verify` sees it, and the reference that is cut from one."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.pipeline.digests import checksum
from fitlimits.pipeline.locations import REFERENCE
from fitlimits.pipeline.provenance import FORMAT_VERSION
from fitlimits.pipeline.verification.summaries import SUMMARIES
from fitlimits.writing import whole_file

_LATER_GP_KEYS = {"sizes": None, "dimensions": 1, "lengthscales": "shared", "estimator": "local_ml"}


@dataclass(frozen=True)
class Run:
    """The settings, verdicts and summary tables of one run.

    Attributes:
        config: Its seed, and the sections of its config on which the tables depend, with the
            hash of each file of own functions that they name.
        verdicts: Each claim's verdict, by its id.
        tables: Those of SUMMARIES that it wrote, by path.
        altered: The files that are missing, or not as provenance.json recorded them.
    """

    config: dict[str, Any]
    verdicts: dict[str, str]
    tables: dict[str, pd.DataFrame]
    altered: list[str]


def read_run(folder: Path) -> Run:
    """Return the run in a results folder, or raise InputError."""
    record = folder / "provenance.json"
    if folder.suffix == ".zip":
        raise InputError(f"Unzip {folder}, and name the folder `results` in it.")
    if not record.is_file():
        raise InputError(
            f"There is no {record}. Name the results of a whole `fitlimits reproduce`."
        )
    try:
        provenance = json.loads(record.read_bytes())
        if provenance["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a later fitlimits. Upgrade this one.")
        config, checksums = relevant_settings(provenance["config"]), dict(provenance["checksums"])
        own = dict(provenance.get("own_files", {}))
        config |= {"own_files": own} if any(file in str(config) for file in own) else {}
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(f"{record} is damaged. Delete it and run the workflow again.") from None
    present = [name for name in checksums if (folder / name).is_file()]
    intact = {name for name in present if checksum(folder / name) == checksums[name]}
    claims = _read_table(folder / "claims.csv", ["id"], "verdict")
    return Run(
        config,
        dict(zip(claims["id"], claims["verdict"], strict=True)),
        {n: _read_table(folder / n, SUMMARIES[n].keys) for n in SUMMARIES if n in present},
        [name for name in checksums if name not in intact],
    )


def write_reference(results: Path, reference: Path) -> None:
    """Keep of a run only what `verify` compares, to eight significant digits."""
    run = read_run(results)
    verdicts = pd.DataFrame(run.verdicts.items(), columns=["id", "verdict"])
    checksums = {}
    for name, table in {"claims.csv": verdicts, **run.tables}.items():
        (reference / name).parent.mkdir(parents=True, exist_ok=True)
        with whole_file(reference / name) as draft:
            table.to_csv(draft, index=False, float_format="%.8g")
        checksums[name] = checksum(reference / name)
    record = {"format_version": FORMAT_VERSION, "config": run.config, "checksums": checksums}
    with whole_file(reference / "provenance.json") as draft:
        draft.write_text(json.dumps(record, indent=1) + "\n")


def relevant_settings(config: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that can change a verdict or a summary."""
    sections = {
        study: {key: value for key, value in config[study].items() if key != "chunk_size"}
        for study in ("oracle", "gp")
    }
    # An earlier release had none of these keys.
    sections["gp"] = _LATER_GP_KEYS | sections["gp"]
    models = sections["oracle"]["models"]
    sections["oracle"]["models"] = [{"sd_ratio": 1.0} | model for model in models]
    extensions = {study: config["extensions"][study] for study in ("estimators", "dimensions")}
    return {"seed": config["seed"], **sections, "extensions": extensions}


def _read_table(path: Path, keys: list[str], *others: str) -> pd.DataFrame:
    try:
        table = pd.read_csv(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if missing := [column for column in (*keys, *others) if column not in table]:
        raise InputError(f"{path} has no column {missing[0]!r}.")
    if table.duplicated(keys).any():
        raise InputError(f"{path} has two rows for the same {', '.join(keys)}.")
    return table


if __name__ == "__main__":  # make reference
    write_reference(Path(sys.argv[1]), REFERENCE)
