from fitlimits.pipeline.job import current_job
from fitlimits.plotting import save
from fitlimits.studies.oracle.figures import oracle_passes

with current_job() as job:
    save(oracle_passes(job.table("extensions/passes.csv")), *job.outputs)
