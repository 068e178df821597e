from fitlimits.figures.oracle import oracle_passes
from fitlimits.figures.style import save
from fitlimits.pipeline.job import current_job

with current_job() as job:
    save(oracle_passes(job.table("extensions/passes.csv")), *job.outputs)
