"""Share one compiled likelihood kernel between jobs, without writing to the installation."""

import fcntl
from pathlib import Path

import numba
import numpy as np

from fitlimits.gp.solvers.levinson import toeplitz_terms
from fitlimits.pipeline.locations import PACKAGE
from fitlimits.pipeline.sources import code_hash


def load_kernel(results: Path) -> None:
    """Load the kernel from the results folder's cache, compiling it first if it is not there.

    The lock matters when jobs on different processors add to the cache at once.
    """
    # Numba notices edits to the kernel's own file only, so the folder is named for all its code.
    cache = results / ".cache" / code_hash(PACKAGE / "gp/solvers/levinson.py")[:16]
    cache.mkdir(parents=True, exist_ok=True)
    numba.config.CACHE_DIR = str(cache)
    toeplitz_terms.enable_caching()
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        one = np.ones(1, dtype=np.int64)
        toeplitz_terms(np.ones((1, 1)), one - 1, one, np.ones(1), np.ones(1))
