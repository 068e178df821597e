from fitlimits.pipeline.job import current_job
from fitlimits.studies.passes.simulation import passes_runs

with current_job() as job:
    job.write_tables(
        passes_runs(job.table("oracle/calibration.csv"), runs=job.span, **job.settings)
    )
