from fitlimits.pipeline.job import current_job
from fitlimits.studies.oracle.theory import bounds_table, sampling_range_table

with current_job() as job:
    # These numbers are part of claim O6, the paper's worked example, so they are not settings.
    job.write_tables(bounds_table(), sampling_range_table(pairs=400, consistency=0.75, trials=2000))
