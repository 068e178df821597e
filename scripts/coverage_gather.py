from fitlimits.oracle.extensions import coverage_table
from fitlimits.pipeline.job import current_job

with current_job() as job:
    job.write_tables(coverage_table(job.joined_inputs()))
