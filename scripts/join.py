from fitlimits.pipeline.job import current_job
from fitlimits.pipeline.parts import join_csv

with current_job() as job:
    join_csv(job.inputs, job.outputs[0])
