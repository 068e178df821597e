from fitlimits.oracle.extensions import passes_runs
from fitlimits.pipeline.job import current_job

with current_job() as job:
    job.write_tables(
        passes_runs(job.table("oracle/calibration.csv"), runs=job.span, **job.settings)
    )
