"""One run at a time in a results folder, and no trust in results of unknown origin.

Snakemake keeps the parameters behind each file in .snakemake/, and takes a file of which it has no
record for up to date. Its records do not describe the results if .snakemake/ was deleted, or if the
results were copied in or written from another working directory. So each run signs both the results
folder and a file in .snakemake/, which is an input of every rule that has no other.
"""

import fcntl
import os
import shutil
import socket
from contextlib import suppress
from pathlib import Path

import psutil

from fitlimits.errors import InputError
from fitlimits.pipeline.digests import fingerprint


def known_since(results: Path, renew: bool = True) -> Path:
    """Return a file whose date is that from which Snakemake's records describe these results.

    With `renew`, the date becomes now if the last run in the folder was not from this directory.
    """
    record = Path(".snakemake/known_since", fingerprint(str(results)))
    if renew and _signature(record) != (last_run := _signature(results / ".lock") or ""):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(last_run)
    return record


def claim(results: Path) -> None:
    """Hold the folder until this process ends, however it ends, or raise InputError.

    Snakemake's own lock would outlive a killed run, and knows of one working directory only.
    """
    results.mkdir(parents=True, exist_ok=True)
    lock = results / ".lock"
    try:
        fcntl.flock(os.open(lock, os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX | fcntl.LOCK_NB)
        taken = False
    except BlockingIOError:
        taken = True
    except OSError:  # the file system has no locks, as Lustre without its flock option
        taken = _still_runs(lock.read_text())
    if taken:
        raise InputError(f"Another run is writing to {results}. Wait, or use another results_dir.")

    record = known_since(results, renew=False)
    dated = record.stat()
    for file in (lock, record):
        file.write_text(_signature_of(os.getpid()))
    os.utime(record, ns=(dated.st_atime_ns, dated.st_mtime_ns))
    for drafts in list(results.rglob(".draft-*")):  # which killed jobs left behind
        shutil.rmtree(drafts, ignore_errors=True)


def _signature(file: Path) -> str | None:
    return file.read_text() if file.is_file() else None


def _signature_of(process: int) -> str:
    """Name a process so that no other, on any machine or at any time, has the same name."""
    machine = fingerprint(socket.gethostname())
    return f"{process} {psutil.Process(process).create_time():.0f} {machine}"


def _still_runs(signature: str) -> bool:
    """Return whether the process that signed is alive, which only its own machine can tell."""
    with suppress(ValueError, psutil.Error):
        return signature == _signature_of(int(signature.partition(" ")[0]))
    return False
