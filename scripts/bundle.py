"""Write the archive."""

from pathlib import Path

from fitlimits.pipeline.bundle import write_bundle
from fitlimits.pipeline.outputs import outputs

with outputs(snakemake) as output:
    results, own = Path(snakemake.output.archive).parent, snakemake.params.own
    own_files = {place: Path(file) for place, file in own.items()}
    write_bundle(output.archive, results, map(Path, snakemake.input), own_files)
