from fitlimits.figures.kernel import kernel_recovery
from fitlimits.figures.style import save
from fitlimits.pipeline.job import current_job

with current_job() as job:
    save(kernel_recovery(job.table("extensions/recovery.csv")), *job.outputs)
