from fitlimits.pipeline.job import current_job, read_result
from fitlimits.pipeline.parts import join_csv
from fitlimits.studies.oracle.simulation import summary_table

with current_job() as job:
    calibration, *parts = job.inputs
    runs, summary = job.outputs
    join_csv(parts, runs)
    summary_table(read_result(calibration), read_result(runs)).to_csv(summary, index=False)
