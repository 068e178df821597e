use rule local_job as power_table with:
    input:
        **grid("power"),
    output:
        table=RESULTS / "extensions/power.csv",


use rule local_job as power_figures with:
    input:
        settings=RUN.settings("power.figures"),
        table=rules.power_table.output.table,
    output:
        **figures("power", "oracle_power"),
