"""The files that jobs hand on to each other: read whole or not at all, and joined."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fitlimits.errors import InputError

ROW_GROUP = 100_000
ROWS_IN_MEMORY = 2_000_000


def read_parts(parts: Iterable[str]) -> pd.DataFrame:
    """Return the rows of these Parquet files, in order."""
    return pd.concat([_read_part(part).to_pandas() for part in parts], ignore_index=True)


def join_csv(parts: Iterable[str], output: Path, rows_a_replicate: int) -> None:
    """Concatenate CSV files named FIRST-LAST.csv after their replicates, with one header."""
    with output.open("wb") as joined:
        for part in parts:
            first, last = map(int, Path(part).stem.split("-"))
            with Path(part).open("rb") as rows:
                whole_lines = sum(line.endswith(b"\n") for line in rows)
                if whole_lines != 1 + (last - first + 1) * rows_a_replicate:
                    raise _damaged(part)
                rows.seek(0)
                if joined.tell():
                    rows.readline()
                shutil.copyfileobj(rows, joined)


def join_parquet(parts: list[str], output: Path) -> None:
    """Concatenate Parquet files into row groups of one size, so that the parts leave no trace."""
    pending = _read_part(parts[0]).replace_schema_metadata().slice(0, 0)
    dictionaries = ["dataset", "n", "status"]
    with pq.ParquetWriter(output, pending.schema, use_dictionary=dictionaries) as writer:
        for part in parts:
            pending = pa.concat_tables([pending, _read_part(part).cast(pending.schema)])
            while len(pending) >= (1 if part == parts[-1] else ROW_GROUP):
                writer.write_table(pending.slice(0, ROW_GROUP).combine_chunks())
                pending = pending.slice(min(ROW_GROUP, len(pending)))


def write_parquet(tables: Iterator[pd.DataFrame], output: Path) -> None:
    """Write tables with the same columns to one file, holding only one in memory at a time."""
    parts = (pa.Table.from_pandas(table, preserve_index=False) for table in tables)
    with pq.ParquetWriter(output, (first := next(parts)).schema, compression="zstd") as writer:
        for part in chain([first], parts):
            writer.write_table(part)


def fits_by_size(path: Path, datasets: int, sizes: list[int]) -> Iterator[pd.DataFrame]:
    """Yield every dataset's fits for a few n at a time, since a median needs them together."""
    step = max(1, ROWS_IN_MEMORY // datasets)
    columns = ["dataset", "n", "log_lengthscale", "status"]
    with pq.ParquetFile(path, read_dictionary=["status"]) as file:
        for first in range(0, len(sizes), step):
            wanted = pc.field("n").isin(sizes[first : first + step])
            groups = (file.read_row_group(i, columns) for i in range(file.num_row_groups))
            yield pa.concat_tables([group.filter(wanted) for group in groups]).to_pandas()


def table_reader(results: Path, inputs: Iterable[str]) -> Callable[[str], pd.DataFrame]:
    """Return a function that reads a job's CSV inputs by their paths under the results folder."""
    declared = set(map(Path, inputs))

    @cache
    def read(path: str) -> pd.DataFrame:
        if results / path not in declared:
            raise KeyError(f"{path} is not an input of this rule")
        return pd.read_csv(results / path)

    return read


def _read_part(part: str) -> pa.Table:
    try:  # a Parquet file ends with its table of contents, so one that is cut short cannot be read
        with pq.ParquetFile(part) as file:
            return file.read(use_threads=False)
    except (pa.ArrowInvalid, OSError):
        raise _damaged(part) from None


def _damaged(part: str) -> InputError:
    return InputError(f"{part} is cut short or damaged. Delete it and run again.")
