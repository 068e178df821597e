use rule local_job as dimensions_table with:
    input:
        **grid("dimensions"),
    output:
        table=RESULTS / "extensions/dimensions.csv",


use rule local_job as dimensions_figures with:
    input:
        settings=RUN.settings("dimensions.figures"),
        table=rules.dimensions_table.output.table,
    output:
        **figures("dimensions", "gp_dimensions"),
