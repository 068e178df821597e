from fitlimits.oracle.extensions import passes_table
from fitlimits.pipeline.job import current_job

with current_job() as job:
    job.write_tables(passes_table(job.joined_inputs()))
