"""Where the package and the workflow's files are: inside the wheel, or at the top of a clone."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
SNAKEFILE = str(WORKFLOW / "Snakefile")
REFERENCE = WORKFLOW / "reference"
DEPARTURES = WORKFLOW / "docs" / "departures.md"
