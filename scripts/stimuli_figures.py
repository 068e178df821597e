"""Save a figure of each experiment's stimuli."""

import json
from pathlib import Path

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save_for_report
from fitlimits.studies.stimuli.figures import drawing_stimuli, ranking_stimuli

with outputs(snakemake) as output:
    for name, path in snakemake.input.items():
        sets = json.loads(Path(path).read_bytes())["sets"]
        figure = ranking_stimuli(sets[0]) if name == "occam" else drawing_stimuli(sets)
        save_for_report(figure, *getattr(output, name))
