"""The steps of workflow/rules/report.smk."""

import json

from fitlimits.pipeline.job import Job


def provenance(job: Job) -> None:
    from fitlimits.pipeline.provenance import provenance

    config, source = job.settings["config"], job.settings["source"]
    record = provenance(config, source, job.results, job.inputs["tables"])
    job.output("provenance").write_text(json.dumps(record, indent=2) + "\n")


def page(job: Job) -> None:
    from fitlimits.pipeline.report import render_report

    job.output("page").write_text(render_report(job), "utf-8")
