from fitlimits.pipeline.digests import content_hash
from fitlimits.pipeline.locations import DEPARTURES
from fitlimits.pipeline.provenance import shareable, software
from fitlimits.pipeline.scenarios import SECTIONS
from fitlimits.studies.catalogue import DEFAULT

# Each study has a target of its own name, whose inputs are its results.
STUDY_RESULTS = {study: list(getattr(rules, study).input) for study in STUDIES}
DEFAULT_RESULTS = [file for study in DEFAULT for file in STUDY_RESULTS[study]] + SCENARIO_RESULTS
FURTHER_RESULTS = [
    file for study in STUDIES if study not in DEFAULT for file in STUDY_RESULTS[study]
]


rule claims:
    """Judge the papers' claims by the results."""
    input:
        tables=[file for study in DEFAULT for file in STUDY_RESULTS[study] if file.endswith(".csv")],
    output:
        claims=report(f"{RESULTS}/claims.csv", "../report/claims.rst", category="Verdicts"),
    params:
        config={key: CONFIG[key] for key in SECTIONS},
        code=source_hash(),
    log:
        f"{RESULTS}/logs/claims.log",
    localrule: True
    script:
        "../../scripts/claims.py"


rule provenance:
    """Record the config, the software and a checksum of each table."""
    input:
        rules.claims.output,
        lambda _: [file for file in reported_results() if not file.endswith((".png", ".pdf"))],
    output:
        provenance=f"{RESULTS}/provenance.json",
    params:
        config=shareable(CONFIG),
        software=software(SIMULATED),
        code=source_hash(),
    log:
        f"{RESULTS}/logs/provenance.log",
    localrule: True
    script:
        "../../scripts/provenance.py"


rule report:
    """Write the report as one page that works offline."""
    input:
        rules.claims.output,
        lambda _: reported_results(),
        provenance=rules.provenance.output.provenance,
    output:
        page=f"{RESULTS}/report.html",
    params:
        studies=lambda _: reported_studies(),
        code=[source_hash(), content_hash([DEPARTURES])],
    log:
        f"{RESULTS}/logs/report.log",
    localrule: True
    script:
        "../../scripts/report.py"


VERDICTS_AND_REPORT = [rules.claims.output, rules.provenance.output, rules.report.output]
