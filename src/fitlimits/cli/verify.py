"""`fitlimits verify`: compare a run with the reference, or with another."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fitlimits.pipeline.locations import REFERENCE


def verify(
    results: Annotated[Path, typer.Argument(metavar="[RESULTS]", hidden=True)] = Path("results"),
    against: Annotated[
        Path | None, typer.Option(metavar="OTHER", help="Compare with this results folder instead.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")] = False,
) -> None:
    """Check a results folder against the reference that comes with fitlimits.

    With the same seed and settings it allows only for rounding, and with another seed for Monte
    Carlo error. The exit status is 0 if the two agree, and 1 if not.
    """
    from fitlimits.analyses.printing import printable
    from fitlimits.pipeline.verification.comparison import compare
    from fitlimits.pipeline.verification.folder import read_run
    from fitlimits.pipeline.verification.sentences import conclusion, details

    comparison = compare(read_run(results), read_run(against or REFERENCE))
    if as_json:
        print(json.dumps(asdict(comparison), indent=2))
    else:
        other = str(against or "the reference")
        for line in *details(comparison, other), conclusion(comparison, other):
            print(printable(line))
    raise typer.Exit(0 if comparison.agree else 1)
