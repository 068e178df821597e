from fitlimits.pipeline.job import current_job
from fitlimits.plotting import save
from fitlimits.studies.oracle.figures import oracle_deviance

with current_job() as job:
    save(oracle_deviance(job.table("oracle/summary.csv")), *job.outputs)
