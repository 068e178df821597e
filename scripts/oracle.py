"""The steps of workflow/rules/oracle.smk."""

from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.job import Job, read_result


def calibration(job: Job) -> None:
    from fitlimits.oracle.calibration import calibrate_all
    from fitlimits.studies.oracle.simulation import calibration_table
    from fitlimits.studies.oracle.theory import bounds_table, sampling_range_table

    observers = calibrate_all(job.settings["models"], job.settings["consistencies"])
    job.write(
        calibration=calibration_table(observers, Design(**job.settings["design"])),
        bounds=bounds_table(),
        sampling_range=sampling_range_table(),
    )


def simulate(job: Job) -> None:
    from fitlimits.studies.oracle.simulation import runs_table

    design, seed = Design(**job.settings["design"]), job.settings["seed"]
    job.write(runs=runs_table(job.table("calibration"), design, job.chunk, seed))


def gather(job: Job) -> None:
    from fitlimits.pipeline.parts import join_csv
    from fitlimits.studies.oracle.simulation import summary_table

    join_csv(job.inputs["parts"], job.output("runs"))
    job.write(summary=summary_table(job.table("calibration"), read_result(job.output("runs"))))


def figures(job: Job) -> None:
    from fitlimits.plotting import save
    from fitlimits.studies.oracle.figures import oracle_deviance

    save(oracle_deviance(job.table("summary")), *job.outputs["oracle_deviance"])
