# The jobs behind every grid of settings. See fitlimits/pipeline/grids.py.
from importlib import import_module

from fitlimits.pipeline.grids import chunks_of, grid_inputs


def grid(study, order=()):
    """Return the inputs of a rule that joins the study's cells into one table."""
    cells = or_stop(import_module(f"fitlimits.studies.{study}.settings").cells, CONFIG)
    return grid_inputs(RUN, study, cells, order)


# Compute several small cells.
use rule job as cells_batch with:
    input:
        settings=RUN.file("cells.batch.{key}"),
    output:
        table=RESULTS / "cells/batches/{key}.csv",


# Simulate some replicates of a large cell.
use rule job as cells_chunk with:
    input:
        settings=RUN.file("cells.chunk.{key}"),
    output:
        rows=RESULTS / "cells/chunks/{key}/{first}-{last}.parquet",


# Summarise a large cell.
use rule job as cells_summary with:
    input:
        settings=RUN.file("cells.summary.{key}"),
        chunks=lambda wildcards: chunks_of(RUN, wildcards.key),
    output:
        table=RESULTS / "cells/large/{key}.csv",
