from fitlimits.pipeline.compiled import load_kernel
from fitlimits.pipeline.job import current_job
from fitlimits.studies.estimators.simulation import estimators_table

with current_job() as job:
    load_kernel(job.results)
    truth = job.settings.pop("sds") | {"lengthscale": float(job.outputs[0].stem)}
    job.write_tables(estimators_table(truth, **job.settings))
