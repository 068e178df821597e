"""Tie each job to the run that launched it, so that it publishes that run's results or none.

A cluster's job reads the Snakefile again, perhaps hours later. So the launcher keeps what it began
with in a folder under .snakemake/, which an environment variable names to its jobs, and which goes
when the launcher ends. A launcher that is killed leaves it behind. So each job also marks the
results folder with its run's starting time, and gives way to any later run's mark. Only jobs leave
marks, which is why a dry run disturbs nothing and a module needs no hook.
"""

import atexit
import os
import pickle
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

from fitlimits import own_code
from fitlimits.errors import InputError
from fitlimits.pipeline.digests import checksum, fingerprint, library_versions, source_files

T = TypeVar("T")

VARIABLE = "FITLIMITS_RUN"
_ENDED = "The run that started this job has ended or been replaced, so the job publishes nothing."
_workflows = count()  # a user's Snakefile may include ours as several modules


@dataclass(frozen=True)
class _Start:
    """What all jobs of a run depend on, besides their settings.

    Attributes:
        results: The results folder.
        time: When the run began, in nanoseconds.
        files: The SHA-256 of each file of the source, and of the users' functions.
        libraries: The versions of the numerical libraries.
    """

    results: Path
    time: int
    files: dict[str, str]
    libraries: dict[str, str]

    def confirm(self, further: Mapping[str, str]) -> list[int]:
        """Raise InputError unless this run is the latest, and its and `further` files are as then.

        Returns the files' modification times.
        """
        marks = self.results / ".runs"
        if max(_marks(marks), default=0) > self.time:
            raise InputError(_ENDED)
        marks.mkdir(parents=True, exist_ok=True)
        (marks / str(self.time)).touch()
        for earlier in _marks(marks):
            if earlier < self.time:
                (marks / str(earlier)).unlink(missing_ok=True)
        files = {**self.files, **further}
        now = checksums(filter(Path.is_file, map(Path, files))) | library_versions()
        for name, then in (files | self.libraries).items():
            if now.get(name) != then:
                raise InputError(f"{name} has changed since this run began. Run again.")
        return [Path(file).stat().st_mtime_ns for file in files]


class Run:
    """One reading of the Snakefile, by the `launcher` or by one of its jobs.

    In a job, this raises InputError at once if the job must not run. That is before Snakemake
    deletes the job's outputs, which may be a later run's by now.
    """

    def __init__(self, launcher: bool) -> None:
        self._launcher, self._number = launcher, next(_workflows)
        if not launcher:
            _recorded(f"start-{self._number}").confirm({})
            return
        self._source = checksums(source_files())  # before any rule hashes a part of it
        if not self._number or not _folder().is_dir():
            Path(".snakemake").mkdir(exist_ok=True)
            folder = Path(mkdtemp(prefix="run-", dir=".snakemake"))
            atexit.register(shutil.rmtree, folder.absolute(), ignore_errors=True)
            os.environ[VARIABLE] = folder.name

    def as_at_start(self, key: object, find: Callable[[], T]) -> T:
        """Return what `find` gave when the launcher first asked for this key."""
        name = fingerprint([self._number, key])
        if self._launcher and not (_folder() / name).exists():
            (_folder() / name).write_bytes(pickle.dumps(find()))
        return _recorded(name)

    def begin(self, results: Path, own_files: Mapping[str, str]) -> None:
        """In the launcher, record the `results` folder, and the SHA-256 of the users' functions."""
        if self._launcher:
            # A mark may come from a machine whose clock is ahead.
            began = max(time.time_ns(), max(_marks(results / ".runs"), default=0) + 1)
            start = _Start(results, began, {**self._source, **own_files}, library_versions())
            (_folder() / f"start-{self._number}").write_bytes(pickle.dumps(start))


@contextmanager
def as_part_of_run(output: Path, data: Mapping[str, str]) -> Iterator[None]:
    """Raise InputError, before and after a job's work, unless its results may be published.

    Args:
        output: One of the job's outputs, which shows in which results folder it works.
        data: The SHA-256 that each of the job's data files had when the run began.
    """
    starts = [_recorded(file.name) for file in _folder().glob("start-*")]
    starts = [start for start in starts if output.is_relative_to(start.results)]
    if not starts:
        raise InputError(_ENDED)
    start = max(starts, key=lambda start: len(start.results.parts))
    dates = start.confirm(data)
    try:
        yield
    finally:  # a job that failed because a file changed should say so
        if start.confirm(data) != dates:
            raise InputError("A file was edited while this job was using it. Run again.")
    for part in own_code.all_parts():
        if str(part) not in start.files:
            raise InputError(
                f"Your function read {part} only once the run had begun, so an edit to that file "
                "would go unnoticed. Read it at the top of your Python file."
            )


def checksums(files: Iterable[Path]) -> dict[str, str]:
    """Return the SHA-256 of each file, by its path."""
    return {str(file): checksum(file) for file in files}


def _folder() -> Path:
    return Path(".snakemake", os.environ.get(VARIABLE, "run-unknown"))


def _recorded(name: str) -> Any:
    try:
        return pickle.loads((_folder() / name).read_bytes())
    except FileNotFoundError:
        raise InputError(_ENDED) from None


def _marks(folder: Path) -> list[int]:
    return [int(mark.name) for mark in folder.glob("*") if mark.name.isdecimal()]
