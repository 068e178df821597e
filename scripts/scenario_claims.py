"""Write the table claims.csv under a cell's config, with its key in the column `cell`."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from fitlimits.errors import InputError
from fitlimits.pipeline.locations import SNAKEFILE
from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.own_functions import relocated

with outputs(snakemake) as output:
    ((key, config, _),) = snakemake.params.cells
    with TemporaryDirectory() as folder:
        Path(folder, "cell.json").write_text(json.dumps(relocated(config, Path.absolute)))
        command = [sys.executable, "-m", "snakemake", "claims", "--snakefile", SNAKEFILE]
        command += ["--profile", "none", "--workflow-profile", "none", "--scheduler", "greedy"]
        command += ["--cores", str(snakemake.threads), "--quiet", "all"]
        command += ["--replace-workflow-config", "--configfile", "cell.json"]
        if subprocess.run(command, cwd=folder).returncode:
            raise InputError(f"The workflow failed under this config: {config}")
        claims = pd.read_csv(Path(folder, "results/claims.csv"))
    claims.assign(cell=key).to_parquet(output.table, index=False)
