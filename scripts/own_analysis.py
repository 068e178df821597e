import sys

from joblib import parallel_config

from fitlimits.analyses.files import analyse_file
from fitlimits.pipeline.job import current_job
from fitlimits.plotting import save
from fitlimits.tables.writer import write_csv

with current_job() as job, parallel_config("sequential"):  # the job has one core
    results = analyse_file(job.settings["command"], job.inputs[0], **job.settings["options"])
    json, table, figure = job.outputs
    json.write_text(results.to_json() + "\n")
    write_csv(results.to_frame(), table)
    save(results.plot(), figure)
    for line in results.warnings():
        print(line)
        print(line, file=sys.stderr)  # the job's log
