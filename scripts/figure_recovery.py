from fitlimits.pipeline.job import current_job
from fitlimits.plotting import save
from fitlimits.studies.recovery.figures import kernel_recovery

with current_job() as job:
    save(kernel_recovery(job.table("extensions/recovery.csv")), *job.outputs)
