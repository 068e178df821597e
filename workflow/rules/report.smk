TABLES = ORACLE_TABLES + GP_TABLES + rules.stimuli_data.output
FIGURES = ORACLE_FIGURES + GP_FIGURES + rules.figure_stimuli.output
# Once they have been run, the extensions stay in the report and are kept up to date with it.
EXTENDED = "extensions" in TARGETS or all(Path(table).exists() for table in EXTENSION_TABLES)
if EXTENDED:
    TABLES += EXTENSION_TABLES
    FIGURES += EXTENSION_FIGURES


rule claims:
    """Test the papers' claims against the results."""
    input:
        RUN.settings("claims", oracle=ORACLE, gp=GP, extended=EXTENDED),
        TABLES,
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
        TABLES,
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
        RUN.settings("report", assets=RUN.source_hash("workflow/report"), extended=EXTENDED),
        rules.provenance.output,
        rules.claims.output,
        TABLES,
        FIGURES,
    output:
        RESULTS / "report.html",
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
