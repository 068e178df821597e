from fitlimits.studies.oracle.settings import design_of, observer_names

ORACLE, DESIGN = CONFIG["oracle"], design_of(CONFIG)
ORACLE_PART = RESULTS / "oracle/parts/{first}-{last}.csv"


# Solve for each model's parameters at each consistency, and tabulate what needs no simulation.
# This study has the longest chain of jobs, so it starts first.
use rule local_job as oracle_calibration with:
    input:
        settings=RUN.settings(
            "oracle.calibration",
            models=ORACLE["models"],
            consistencies=ORACLE["consistencies"],
            design=DESIGN,
        ),
    output:
        calibration=RESULTS / "oracle/calibration.csv",
        bounds=RESULTS / "oracle/bounds.csv",
        sampling_range=RESULTS / "oracle/sampling_range.csv",
    priority: 1


# Simulate a chunk of runs of every calibrated observer.
use rule job as oracle_simulate with:
    input:
        settings=RUN.settings("oracle.simulate", seed=SEED, design=DESIGN),
        calibration=rules.oracle_calibration.output.calibration,
    output:
        runs=ORACLE_PART,
    priority: 1


# Join the chunks and average over runs.
use rule local_job as oracle_gather with:
    input:
        settings=RUN.settings("oracle.gather", runs=ORACLE["runs"]),
        calibration=rules.oracle_calibration.output.calibration,
        parts=chunks(ORACLE_PART, ORACLE["runs"], ORACLE["chunk_size"], "oracle.chunk_size"),
    output:
        runs=RESULTS / "oracle/runs.csv",
        summary=RESULTS / "oracle/summary.csv",


use rule local_job as oracle_figures with:
    input:
        settings=RUN.settings("oracle.figures", names=observer_names(CONFIG)),
        runs=rules.oracle_gather.output.runs,
        summary=rules.oracle_gather.output.summary,
    output:
        **figures("oracle", "oracle_deviance", "oracle_errors"),
