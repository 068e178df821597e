from fitlimits.gp.estimators import estimators_table
from fitlimits.pipeline.compiled import load_kernel
from fitlimits.pipeline.job import current_job

with current_job() as job:
    load_kernel(job.results)
    truth = job.settings.pop("sds") | {"lengthscale": float(job.outputs[0].stem)}
    job.write_tables(estimators_table(truth, **job.settings))
