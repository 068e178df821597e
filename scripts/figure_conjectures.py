from fitlimits.pipeline.job import current_job
from fitlimits.plotting import save
from fitlimits.studies.dimensions.figures import gp_dimensions
from fitlimits.studies.estimators.figures import gp_estimators

with current_job() as job:
    save(gp_estimators(job.table("extensions/estimators.csv")), *job.outputs[:2])
    save(gp_dimensions(job.table("extensions/dimensions.csv")), *job.outputs[2:])
