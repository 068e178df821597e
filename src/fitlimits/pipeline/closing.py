"""What a run says when it ends."""

import csv
from pathlib import Path
from textwrap import shorten


def closing_lines(results: Path) -> str:
    """Return the verdicts and the report's path, or nothing if this run wrote no report."""
    report, began = results / "report.html", (results / ".lock").stat().st_mtime
    if not report.exists() or report.stat().st_mtime < began:
        return ""
    with (results / "claims.csv").open(encoding="utf-8", newline="") as file:
        claims = [
            f"{claim['id']:<4}{claim['verdict']:<16}{shorten(claim['claim'], 80, placeholder=' …')}"
            for claim in csv.DictReader(file)
        ]
    return "\n".join(["", *claims, "", f"The report is {report}", ""])
