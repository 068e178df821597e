from fitlimits.oracle.simulation import Design
from fitlimits.oracle.targets import Model
from fitlimits.pipeline.job import current_job
from fitlimits.studies.oracle.simulation import calibration_table

with current_job() as job:
    models = [Model(**model) for model in job.settings["models"]]
    design = Design(**job.settings["design"])
    job.write_tables(calibration_table(models, job.settings["consistencies"], design))
