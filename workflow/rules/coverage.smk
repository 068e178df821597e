use rule local_job as coverage_table with:
    input:
        **grid("coverage"),
    output:
        table=RESULTS / "extensions/coverage.csv",
