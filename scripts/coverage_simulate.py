from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.job import current_job
from fitlimits.studies.passes.simulation import coverage_runs

with current_job() as job:
    calibration, design = job.table("oracle/calibration.csv"), Design(**job.settings["design"])
    passes, seed = job.settings["passes"], job.settings["seed"]
    job.write_tables(coverage_runs(calibration, design, passes, job.span, seed))
