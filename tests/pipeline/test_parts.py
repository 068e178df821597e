import numpy as np
import pandas as pd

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
    blocks = list(parts.fits_by_size(tmp_path / "5", 10, 5))
    assert [sorted(set(block["n"])) for block in blocks] == [[1, 2], [3, 4], [5]]
    assert sum(map(len, blocks)) == 50
