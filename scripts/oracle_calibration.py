"""Write the observers' parameters, and the tables that theory alone gives."""

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.outputs import outputs
from fitlimits.studies.oracle.theory import (
    bounds_table,
    calibration_table,
    prior_table,
    sampling_range_table,
)
from fitlimits.studies.own_functions import public

with outputs(snakemake) as output:
    design = Design(**snakemake.params.design)
    calibration = calibration_table(**snakemake.params.observers, design=design)
    calibration["link"] = public(list(calibration["link"]))
    calibration.to_csv(output.calibration, index=False)
    bounds_table().to_csv(output.bounds, index=False)
    sampling_range_table().to_csv(output.sampling_range, index=False)
    prior_table().to_csv(output.prior, index=False)
