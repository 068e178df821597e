from fitlimits.figures.conjectures import gp_dimensions, gp_estimators
from fitlimits.figures.style import save
from fitlimits.pipeline.job import current_job

with current_job() as job:
    save(gp_estimators(job.table("extensions/estimators.csv")), *job.outputs[:2])
    save(gp_dimensions(job.table("extensions/dimensions.csv")), *job.outputs[2:])
