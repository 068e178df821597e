from fitlimits.pipeline.job import current_job
from fitlimits.studies.recovery.simulation import recovery_table

with current_job() as job:
    job.write_tables(recovery_table(job.outputs[0].stem, **job.settings))
