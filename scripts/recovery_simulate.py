from fitlimits.experiments.recovery import recovery_table
from fitlimits.pipeline.job import current_job

with current_job() as job:
    job.write_tables(recovery_table(job.outputs[0].stem, **job.settings))
