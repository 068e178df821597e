"""Write the folder that `fitlimits experiment serve` serves."""

import json
from pathlib import Path

from fitlimits.collection.site import build_site
from fitlimits.pipeline.outputs import outputs

with outputs(snakemake) as output:
    stimuli = [json.loads(Path(path).read_bytes()) for path in snakemake.input.stimuli]
    build_site(stimuli, snakemake.params.settings, output.page, output.study)
