rule claims:
    """Test the papers' claims against the results."""
    input:
        RUN.settings("claims", oracle=ORACLE, gp=GP, extended=extended),
        tables,
    output:
        report(RESULTS / "claims.csv", "../report/claims.rst", category="Verdicts"),
    log:
        LOGS / "claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule provenance:
    """Record the config, versions, source and a checksum of each table."""
    input:
        RUN.settings("provenance", config=SETTINGS, source=RUN.source_hash()),
        tables,
        rules.claims.output,
    output:
        RESULTS / "provenance.json",
    log:
        LOGS / "provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule report:
    """Write the report as one offline page."""
    input:
        RUN.settings("report", assets=RUN.source_hash("workflow/report"), extended=extended),
        rules.provenance.output,
        rules.claims.output,
        tables,
        figures,
    output:
        RESULTS / "report.html",
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
