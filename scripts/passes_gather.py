from fitlimits.pipeline.job import current_job
from fitlimits.studies.passes.simulation import passes_table

with current_job() as job:
    job.write_tables(passes_table(job.joined_inputs()))
