from fitlimits.pipeline.job import current_job
from fitlimits.pipeline.report import render_report

with current_job() as job:
    job.outputs[0].write_text(render_report(job), "utf-8")
