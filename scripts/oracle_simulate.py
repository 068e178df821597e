from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.job import current_job
from fitlimits.studies.oracle.simulation import runs_table

with current_job() as job:
    calibration = job.table("oracle/calibration.csv")
    design = Design(**job.settings["design"])
    job.write_tables(runs_table(calibration, design, job.span, job.settings["seed"]))
