"""Write what the command's --json, --output and --plot would."""

import os
from pathlib import Path

from fitlimits.analyses.files import analyse_file
from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save
from fitlimits.tables.writer import write_csv

with outputs(snakemake) as output:
    os.environ["LOKY_MAX_CPU_COUNT"] = str(snakemake.threads)  # the commands' limit on cores
    options = {key: value for key, value in snakemake.params.options.items() if key != "file"}
    results = analyse_file(
        snakemake.wildcards.command, list(map(Path, snakemake.input.files)), **options
    )
    output.json.write_text(results.to_json() + "\n")
    write_csv(results.to_frame(), output.table)
    save(results.plot(), output.figure)
    for line in results.warnings():
        print(line)
