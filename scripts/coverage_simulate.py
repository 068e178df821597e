from fitlimits.oracle.extensions import coverage_runs
from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.job import current_job

with current_job() as job:
    calibration, design = job.table("oracle/calibration.csv"), Design(**job.settings["design"])
    passes, seed = job.settings["passes"], job.settings["seed"]
    job.write_tables(coverage_runs(calibration, design, passes, job.span, seed))
