"""What a run says when it ends."""

import csv
import shlex
from pathlib import Path
from textwrap import fill

from fitlimits.pipeline.locations import REFERENCE
from fitlimits.pipeline.verification.comparison import compare
from fitlimits.pipeline.verification.folder import read_run
from fitlimits.pipeline.verification.sentences import conclusion


def closing_lines(results: Path) -> str:
    """Return the verdicts, whether they agree with the reference, and the report's path.

    A run that wrote no report gets nothing, since an earlier one may be out of date.
    """
    report, began = results / "report.html", (results / ".lock").stat().st_mtime
    if not report.exists() or report.stat().st_mtime < began:
        return ""
    with (results / "claims.csv").open(encoding="utf-8", newline="") as file:
        claims = [
            fill(
                f"{row['id']:<4}{row['verdict']:<16}{row['claim']}", 100, subsequent_indent=" " * 20
            )
            for row in csv.DictReader(file)
        ]
    comparison = compare(read_run(results), read_run(REFERENCE))
    agreement = [conclusion(comparison, "the reference")]
    if not comparison.agree:
        agreement.append(f"To see how: fitlimits verify {shlex.quote(str(results))}")
    return "\n".join(["", *claims, "", *agreement, f"The report is {report}", ""])
