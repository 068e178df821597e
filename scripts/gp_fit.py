from fitlimits.gp.prefixes import fit_prefixes
from fitlimits.gp.process import GaussianProcess
from fitlimits.pipeline.compiled import load_kernel
from fitlimits.pipeline.job import current_job
from fitlimits.studies.gp.datasets import draw_datasets

with current_job() as job:
    load_kernel(job.results)
    truth, seed = job.settings["truth"], job.settings["seed"]
    data = draw_datasets(GaussianProcess(**truth), job.span, job.settings["max_n"], seed)
    fits = fit_prefixes(data, lengthscale_bounds=job.settings["bounds"], **truth)
    fits["dataset"] += job.span.start
    fits.to_parquet(job.outputs[0], index=False)
