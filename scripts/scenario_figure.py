"""Save the figure of a scenario."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import legible, save
from fitlimits.studies.gp import figures as gp
from fitlimits.studies.oracle import figures as oracle
from fitlimits.studies.scenario_tables import readable
from fitlimits.studies.verdict_figure import verdict_counts

with outputs(snakemake) as output:
    layout, summary = snakemake.params.layout, readable(pd.read_csv(snakemake.input.summary))
    if layout["study"] == "claims":
        figure = verdict_counts(summary, layout["varied"])
    else:
        study = gp if layout["study"] == "gp" else oracle
        figure = study.scenario_figure(summary, layout["varied"], layout["first"])
    save(legible(figure, shorten=False), *output.figure)
