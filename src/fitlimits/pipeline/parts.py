"""Join chunks into one file whose bytes do not depend on the chunks, and read it back in slices."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

ROW_GROUP = 100_000
ROWS_IN_MEMORY = 2_000_000


def join_csv(parts: list[Path], output: Path) -> None:
    """Concatenate CSV files that share a header."""
    with output.open("wb") as joined:
        for part in parts:
            with part.open("rb") as rows:
                header = rows.readline()
                if not joined.tell():
                    joined.write(header)
                shutil.copyfileobj(rows, joined)


def join_parquet(parts: list[Path], output: Path) -> None:
    """Concatenate Parquet files into row groups of a fixed size."""
    schema = pq.read_schema(parts[0]).remove_metadata()
    pending = schema.empty_table()
    with pq.ParquetWriter(output, schema, use_dictionary=["dataset", "n", "status"]) as writer:
        for part in parts:
            pending = pa.concat_tables([pending, pq.read_table(part, schema=schema)])
            while len(pending) >= (1 if part == parts[-1] else ROW_GROUP):
                writer.write_table(pending.slice(0, ROW_GROUP).combine_chunks())
                pending = pending.slice(min(ROW_GROUP, len(pending)))


def fits_by_size(path: Path, datasets: int, max_n: int) -> Iterator[pd.DataFrame]:
    """Yield every dataset's fits for a few n at a time, since a median needs them together."""
    step = max(1, ROWS_IN_MEMORY // datasets)
    columns = ["dataset", "n", "log_lengthscale", "status"]
    with pq.ParquetFile(path, read_dictionary=["status"]) as file:
        for first in range(1, max_n + 1, step):
            wanted = (pc.field("n") >= first) & (pc.field("n") < first + step)
            groups = (file.read_row_group(i, columns) for i in range(file.num_row_groups))
            yield pa.concat_tables([group.filter(wanted) for group in groups]).to_pandas()
