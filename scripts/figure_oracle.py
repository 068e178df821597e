from fitlimits.figures.oracle import oracle_deviance
from fitlimits.figures.style import save
from fitlimits.pipeline.job import current_job

with current_job() as job:
    save(oracle_deviance(job.table("oracle/summary.csv")), *job.outputs)
