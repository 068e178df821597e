"""The step of workflow/rules/own_data.smk."""

from joblib import parallel_config

from fitlimits.analyses.files import analyse_file
from fitlimits.pipeline.job import Job
from fitlimits.plotting import save
from fitlimits.tables.writer import write_csv


def analysis(job: Job) -> None:
    command, options = job.wildcards["command"], job.settings["options"]
    with parallel_config("sequential"):  # the job has one core
        results = analyse_file(command, job.inputs["files"], **options)
    job.output("json").write_text(results.to_json() + "\n")
    write_csv(results.to_frame(), job.output("table"))
    save(results.plot(), job.output("figure"))
    for line in results.warnings():
        print(line)
