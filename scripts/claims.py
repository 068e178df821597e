"""Judge the claims: from the workflow's tables, or from scratch in a scenario's cell."""

from typing import Any

import pandas as pd

from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.job import Job, steps, summarised


def judge(job: Job) -> None:
    job.write(claims=claims_table(job.settings["studies"], job.result, job.settings["config"]))


def cell(settings: dict[str, Any], _: range) -> pd.DataFrame:
    from fitlimits.oracle.simulation import Design
    from fitlimits.studies.gp.diagnostics import diagnostic_tables
    from fitlimits.studies.gp.simulation import Sweep
    from fitlimits.studies.oracle import simulation, theory

    def table(study: str, own: dict[str, Any], replicates: int) -> pd.DataFrame:
        return summarised(study, own, steps(study)["cell"](own, range(replicates)))

    config, oracle, gp = settings["config"], settings["oracle"], settings["gp"]
    design = Design(**oracle["design"])
    calibration = theory.calibration_table(oracle["models"], oracle["consistencies"], design)
    runs = range(config["oracle"]["runs"])
    tables = {
        "oracle/calibration": calibration,
        "oracle/runs": simulation.runs_table(calibration, design, runs, config["seed"]),
        "oracle/bounds": theory.bounds_table(),
        "oracle/sampling_range": theory.sampling_range_table(),
        "gp/summary": table("gp", gp, max(gp["datasets"])),
    }
    for name, rows in diagnostic_tables(Sweep(**gp["sweep"]), **settings["diagnostics"]).items():
        tables[f"gp/{name}"] = rows
    for study, cells in settings["grids"].items():
        parts = [table(study, *own) for own in cells]
        tables[f"extensions/{study}"] = pd.concat(parts, ignore_index=True)
    studies = ["oracle", "gp", *settings["grids"]]
    return claims_table(studies, lambda path: tables[path.removesuffix(".csv")], config)


def scenario(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.verdict_figure import verdict_counts

    save(verdict_counts(job.table("summary"), job.settings["keys"]), *job.outputs["figure"])
