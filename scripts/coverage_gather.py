from fitlimits.pipeline.job import current_job
from fitlimits.studies.passes.simulation import coverage_table

with current_job() as job:
    job.write_tables(coverage_table(job.joined_inputs()))
