use rule local_job as estimators_table with:
    input:
        **grid("estimators"),
    output:
        table=RESULTS / "extensions/estimators.csv",


use rule local_job as estimators_figures with:
    input:
        settings=RUN.settings("estimators.figures"),
        table=rules.estimators_table.output.table,
    output:
        **figures("estimators", "gp_estimators"),
