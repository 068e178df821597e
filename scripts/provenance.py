import json

from fitlimits.pipeline.job import current_job
from fitlimits.pipeline.provenance import provenance

with current_job() as job:
    record = provenance(job.settings["config"], job.settings["source"], job.results, job.inputs)
    job.outputs[0].write_text(json.dumps(record, indent=2) + "\n")
