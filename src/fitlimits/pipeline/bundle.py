"""One archive from which a run can be read, checked and repeated."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import yaml

from fitlimits.errors import InputError
from fitlimits.pipeline.digests import checksum, files_in
from fitlimits.pipeline.locations import PACKAGE, WORKFLOW

# With the two packages, these are what pip needs to build fitlimits. The wheel carries them all.
SOURCE = (
    *("Snakefile", "profiles", "reference", "scripts", "workflow"),
    *("pyproject.toml", "requirements/run.txt", "docs/departures.md"),
    *("README.md", "LICENSE", "CITATION.cff"),
)
# The build needs these too. In a clone they are the user's own, and may name private data.
BLANK = "source/config.yaml", "source/configs/blank.yaml"
README = """\
# Results of fitlimits {version}

Open results/report.html to read them. All responses and datasets in them are simulated.
config.yaml holds every setting, and source/ the code that ran, with its lock file.
results/provenance.json records the versions that were in fact installed.

To check the files, and to repeat the run with Python 3.11 or later:

    sha256sum --check SHA256SUMS
    python3 -m venv .venv
    .venv/bin/pip install --constraint source/requirements/run.txt ./source
    .venv/bin/fitlimits reproduce
    .venv/bin/fitlimits verify rerun --against results

That repeats the papers' studies. For the rest, give `reproduce` the targets extensions, paper
and datasets.
"""


def write_bundle(archive: Path, results: Path, files: Iterable[Path], own: dict[str, Path]) -> None:
    """Zip these `files` and folders of `results`, with the source, the config and their checksums.

    `own` has the files behind the users' functions, by their places in the archive.
    The same contents give the same bytes: entries are sorted and undated.
    """
    provenance = json.loads((results / "provenance.json").read_bytes())
    contents: dict[str, Path | str] = dict(source_files())
    for file in files:
        contents |= _listed(file, Path("results", file.relative_to(results)))
    for place, file in own.items():
        if place.startswith("../"):
            raise InputError(
                f"Your function reads {file}, which a bundle could not hold where the code looks. "
                "Move it into the working folder, or beside your Python file."
            )
        contents[place] = file
    contents |= dict.fromkeys(BLANK, "# The run's settings are at the top of the archive.\n")
    config = provenance["config"] | {"results_dir": "rerun"}
    contents["config.yaml"] = yaml.safe_dump(config, sort_keys=False, default_flow_style=None)
    contents["README.md"] = README.format(version=provenance["versions"]["fitlimits"])
    contents = dict(sorted(contents.items()))
    contents["SHA256SUMS"] = "".join(f"{_sha256(it)}  {name}\n" for name, it in contents.items())
    with ZipFile(archive, "w") as zipped:
        for name, content in contents.items():
            _add(zipped, name, content)


def source_files() -> Iterator[tuple[str, Path]]:
    """Yield each file of the source, after its place in the archive, which is as in a clone."""
    for name in SOURCE:
        yield from _listed(WORKFLOW / name, Path("source", name))
    for package in PACKAGE, PACKAGE.with_name("snakemake_logger_plugin_fitlimits"):
        yield from _listed(package, Path("source/src", package.name))


def _listed(path: Path, place: Path) -> Iterator[tuple[str, Path]]:
    """Yield a file, or those in a folder, each after its place in the archive."""
    return (((place / file.relative_to(path)).as_posix(), file) for file in files_in(path))


def _sha256(content: Path | str) -> str:
    if isinstance(content, Path):
        return checksum(content)
    return hashlib.sha256(content.encode()).hexdigest()


def _add(zipped: ZipFile, name: str, content: Path | str) -> None:
    entry = ZipInfo(name)
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o100644 << 16
    if isinstance(content, str):
        zipped.writestr(entry, content)
        return
    entry.file_size = content.stat().st_size  # so that a file over 2 GB gets ZIP64
    with content.open("rb") as source, zipped.open(entry, "w") as copy:
        shutil.copyfileobj(source, copy)
