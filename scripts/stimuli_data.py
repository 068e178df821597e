"""Write each experiment's stimuli as JSON."""

import json

from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.stimuli.simulation import EXPERIMENTS

with outputs(snakemake) as output:
    for name, draw in EXPERIMENTS.items():
        stimuli = draw(snakemake.params.stimuli[name], snakemake.params.seed)
        getattr(output, name).write_text(json.dumps(stimuli) + "\n")
