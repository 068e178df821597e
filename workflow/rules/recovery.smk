use rule local_job as recovery_table with:
    input:
        **grid("recovery"),
    output:
        table=RESULTS / "extensions/recovery.csv",


use rule local_job as recovery_figures with:
    input:
        settings=RUN.settings("recovery.figures"),
        table=rules.recovery_table.output.table,
    output:
        **figures("recovery", "kernel_recovery"),
