import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits.errors import InputError
from fitlimits.pipeline import parts


def test_joined_parquet_ignores_the_chunks_and_streams_back_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "ROW_GROUP", 7)
    monkeypatch.setattr(parts, "ROWS_IN_MEMORY", 20)
    dataset, n = np.divmod(np.arange(50), 5)
    table = pd.DataFrame({"dataset": dataset, "n": n + 1, "log_lengthscale": n / 3, "status": "ok"})
    for size in (5, 35):
        files = [tmp_path / f"{size}-{first}" for first in range(0, 50, size)]
        for first, file in zip(range(0, 50, size), files, strict=True):
            table[first : first + size].to_parquet(file, index=False)
        parts.join_parquet(files, tmp_path / str(size))
    assert (tmp_path / "5").read_bytes() == (tmp_path / "35").read_bytes()
    blocks = list(parts.fits_by_size(tmp_path / "5", 10, [1, 2, 3, 4, 5]))
    assert [sorted(set(block["n"])) for block in blocks] == [[1, 2], [3, 4], [5]]
    assert sum(map(len, blocks)) == 50


@given(st.data())
def test_a_part_cut_at_any_byte_is_refused_by_name(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("parts")
    table = pd.DataFrame({"run": [3, 3, 4, 4], "value": [0.125, 1.5, 2.25, 3.75]})
    csv, parquet = folder / "3-4.csv", folder / "3-4.parquet"
    table.to_csv(csv, index=False)
    table.to_parquet(parquet)
    parts.join_csv([csv], folder / "joined.csv", rows_a_replicate=2)
    pd.testing.assert_frame_equal(pd.read_csv(folder / "joined.csv"), parts.read_parts([parquet]))
    for file in csv, parquet:
        os.truncate(file, data.draw(st.integers(0, file.stat().st_size - 1)))
    with pytest.raises(InputError, match=r"3-4\.csv is cut short"):
        parts.join_csv([csv], folder / "joined.csv", rows_a_replicate=2)
    with pytest.raises(InputError, match=r"3-4\.parquet is cut short"):
        parts.read_parts([parquet])
