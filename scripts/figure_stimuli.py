import json

from fitlimits.pipeline.job import current_job
from fitlimits.plotting import save
from fitlimits.studies.stimuli.figures import drawing_stimuli, ranking_stimuli

with current_job() as job:
    progressive, unconventional, occam = (json.loads(p.read_bytes())["sets"] for p in job.inputs)
    save(drawing_stimuli(progressive), *job.outputs[:2])
    save(drawing_stimuli(unconventional), *job.outputs[2:4])
    save(ranking_stimuli(occam[0]), *job.outputs[4:])
