"""Save the figure of a scenario."""

import pandas as pd

from fitlimits.pipeline.outputs import outputs
from fitlimits.plotting import save
from fitlimits.studies.gp import figures as gp
from fitlimits.studies.oracle import figures as oracle
from fitlimits.studies.verdict_figure import verdict_counts

with outputs(snakemake) as output:
    params, summary = snakemake.params, pd.read_csv(snakemake.input.summary)
    if params.study == "claims":
        figure = verdict_counts(summary, params.varied)
    else:
        study = gp if params.study == "gp" else oracle
        figure = study.scenario_figure(summary, params.varied, params.first)
    save(figure, *output.figure)
