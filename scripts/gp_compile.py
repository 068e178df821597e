from fitlimits.pipeline.compiled import load_kernel
from fitlimits.pipeline.job import current_job

with current_job() as job:
    load_kernel(job.results)
    job.outputs[0].touch()
