"""The one way in which a file is written: whole, or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fitlimits.errors import InputError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a draft to write to, which takes the place of `path` if the block succeeds.

    Until then an earlier file stays as it was. The draft has the same name as `path`, and lies in
    a hidden folder beside it. A device such as /dev/stdout is written directly.
    """
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            yield path
            return
        target = path.resolve()  # a link stays a link
        with TemporaryDirectory(prefix=".draft-", dir=target.parent) as folder:
            draft = Path(folder, path.name)
            yield draft
            if draft.is_file():
                with draft.open("rb") as file:
                    os.fsync(file.fileno())  # some file systems report a full disk only now
                if target.is_file():
                    shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if error.filename and ".draft-" not in str(error.filename) and error.errno == errno.ENOENT:
            raise  # the block failed to read another file
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
