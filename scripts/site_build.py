import json

from fitlimits.collection.site import build_site
from fitlimits.pipeline.job import current_job

with current_job() as job:
    stimuli = [json.loads(path.read_bytes()) for path in job.inputs]
    build_site(stimuli, job.settings["experiment"], job.outputs[0])
