from fitlimits.gp.process import GaussianProcess
from fitlimits.pipeline.compiled import load_kernel
from fitlimits.pipeline.job import current_job
from fitlimits.studies.gp import diagnostics
from fitlimits.studies.gp.datasets import draw_datasets

with current_job() as job:
    load_kernel(job.results)
    settings = job.settings
    truth, sizes = GaussianProcess(**settings["truth"]), settings["sizes"]
    points = max(*sizes, settings["profile_n"])
    data = draw_datasets(truth, range(settings["datasets"]), points, settings["seed"])
    bounds = [tuple(pair) for pair in (settings["bounds"], *settings["other_bounds"])]
    few = data[:, : settings["profile_n"]]
    modes = diagnostics.modes_table(few, truth)
    job.write_tables(
        diagnostics.bound_sensitivity(data, settings["truth"], bounds, sizes),
        modes,
        diagnostics.profile_table(few, truth, modes),
        diagnostics.degeneracy_table(few, truth),
    )
