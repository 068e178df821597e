"""Write the record of what produced the results."""

import json
from pathlib import Path

from fitlimits.pipeline.outputs import outputs
from fitlimits.pipeline.provenance import provenance

with outputs(snakemake) as output:
    results, tables = Path(snakemake.output.provenance).parent, map(Path, snakemake.input)
    record = provenance(snakemake.params.config, snakemake.params.software, results, tables)
    output.provenance.write_text(json.dumps(record, indent=2) + "\n")
