import numpy as np
import pytest

from fitlimits.oracle.counts import Counts


@pytest.fixture(scope="session")
def counts():
    """Build Counts from rows [C0, C1, ...], whose length is one more than their passes."""

    def build(*rows):
        cells = [(len(row) - 1, k, n) for row in rows for k, n in enumerate(row) if n]
        return Counts(*map(np.array, zip(*cells, strict=True)))

    return build
