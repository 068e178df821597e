from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.job import current_job

with current_job() as job:
    job.write_tables(claims_table(job.table, job.settings))
