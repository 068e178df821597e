import json

from fitlimits.human_kernel.stimuli import EXPERIMENTS
from fitlimits.pipeline.job import current_job

with current_job() as job:
    for path in job.outputs:
        stimuli = EXPERIMENTS[path.stem](job.settings["stimuli"][path.stem], job.settings["seed"])
        path.write_text(json.dumps(stimuli) + "\n")
