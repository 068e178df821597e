import errno

import pytest

from fitlimits.errors import InputError
from fitlimits.writing import whole_file


def test_a_failed_write_keeps_the_earlier_file_and_names_it(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("good")
    with pytest.raises(InputError, match=r"a\.csv: No space"), whole_file(path) as draft:
        draft.write_text("ha")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.csv", "good")]


def test_links_and_permissions_survive(tmp_path):
    path, link = tmp_path / "a.csv", tmp_path / "link.csv"
    path.touch(0o600)
    link.symlink_to(path)
    with whole_file(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
