"""Write the archive."""

from pathlib import Path

from fitlimits.pipeline.bundle import write_bundle
from fitlimits.pipeline.outputs import outputs

with outputs(snakemake) as output:
    write_bundle(output.archive, Path(snakemake.output.archive).parent, map(Path, snakemake.input))
