import errno
import os
import subprocess
import sys

import pytest

from fitlimits.errors import InputError
from fitlimits.pipeline import folder


def no_locks(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder.known_since(tmp_path / "results")
    return tmp_path / "results"


@pytest.mark.parametrize("flock", [folder.fcntl.flock, no_locks])
def test_a_second_run_is_refused_with_or_without_flock(results, monkeypatch, flock):
    monkeypatch.setattr(folder.fcntl, "flock", flock)
    folder.claim(results)
    with pytest.raises(InputError, match="Another run"):
        folder.claim(results)


def test_without_flock_a_run_that_has_ended_blocks_none(results, monkeypatch):
    monkeypatch.setattr(folder.fcntl, "flock", no_locks)
    results.mkdir()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        (results / ".lock").write_text(folder._signature_of(other.pid))
        with pytest.raises(InputError, match="Another run"):
            folder.claim(results)
        other.kill()
    folder.claim(results)


def test_the_date_moves_only_when_someone_else_has_run_in_the_folder(results):
    os.utime(folder.known_since(results), (5, 5))
    folder.claim(results)
    assert folder.known_since(results).stat().st_mtime == 5
    (results / ".lock").write_text("another run")
    assert folder.known_since(results, renew=False).stat().st_mtime == 5
    assert folder.known_since(results).stat().st_mtime > 5
