from fitlimits.gp.dense import GaussianProcess
from fitlimits.gp.dimensions import dimensions_table
from fitlimits.pipeline.job import current_job

with current_job() as job:
    truth = GaussianProcess(**job.settings.pop("truth"))
    job.write_tables(dimensions_table(truth, dimension=int(job.outputs[0].stem), **job.settings))
