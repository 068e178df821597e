from fitlimits.gp.process import GaussianProcess
from fitlimits.pipeline.job import current_job
from fitlimits.studies.dimensions.simulation import dimensions_table

with current_job() as job:
    truth = GaussianProcess(**job.settings.pop("truth"))
    job.write_tables(dimensions_table(truth, dimension=int(job.outputs[0].stem), **job.settings))
