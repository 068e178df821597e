use rule local_job as passes_table with:
    input:
        **grid("passes", order=["estimator"]),
    output:
        table=RESULTS / "extensions/passes.csv",


use rule local_job as passes_figures with:
    input:
        settings=RUN.settings("passes.figures"),
        table=rules.passes_table.output.table,
    output:
        **figures("passes", "oracle_passes"),
