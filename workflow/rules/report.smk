from fitlimits.pipeline.locations import DEPARTURES
from fitlimits.pipeline.sources import digest, project_hash
from fitlimits.studies.catalogue import DEFAULT

SOURCE = project_hash()


def studies():
    """Return the studies that the report covers. The targets are unknown while rules are read."""
    return STUDIES if "extensions" in workflow.dag_settings.targets else DEFAULT


def tables(_):
    return [file for file in results_of(*studies()) if not file.endswith((".png", ".pdf"))]


def reported():
    return [*results_of(*studies()), *map(str, SCENARIO_RESULTS), *rules.claims.output]


def reported_tables(_):
    return [file for file in reported() if not file.endswith((".png", ".pdf"))]


def everything(_):
    return reported() + rules.provenance.output + rules.report.output


# Test the papers' claims against the results.
use rule local_job as claims with:
    input:
        settings=RUN.settings("claims.judge", studies=studies, config=CONFIG, source=SOURCE),
        tables=tables,
    output:
        claims=report(RESULTS / "claims.csv", "../report/claims.rst", category="Verdicts"),


# Record the config, versions, source and a checksum of each table.
use rule local_job as provenance with:
    input:
        settings=RUN.settings("report.provenance", studies=studies, config=CONFIG, source=SOURCE),
        tables=reported_tables,
    output:
        provenance=RESULTS / "provenance.json",


# Write the report as one offline page.
use rule local_job as report with:
    input:
        settings=RUN.settings(
            "report.page",
            studies=studies,
            observers=observer_names(CONFIG),
            assets=digest([DEPARTURES]),
        ),
        provenance=rules.provenance.output.provenance,
        tables=reported_tables,
        figures=lambda _: [file for file in reported() if file.endswith(".png")],
    output:
        page=RESULTS / "report.html",
