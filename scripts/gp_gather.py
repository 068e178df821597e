import pandas as pd

from fitlimits.pipeline.job import current_job
from fitlimits.pipeline.parts import fits_by_size, join_parquet
from fitlimits.studies.gp.summary import summarise

with current_job() as job:
    fits, summary = job.outputs
    counts = job.settings["datasets"]
    join_parquet(job.inputs, fits)
    table = pd.concat(
        summarise(block[block["dataset"] < count]).assign(datasets=count)
        for block in fits_by_size(fits, max(counts), job.settings["max_n"])
        for count in counts
    )
    table.set_index(["datasets", "n"]).sort_index().to_csv(summary)
