"""What every script needs around its work: a log, and outputs that appear whole or not at all."""

import gc
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from fitlimits.errors import InputError
from fitlimits.pipeline.run import as_part_of_run
from fitlimits.writing import whole_file

# Most jobs are short, and would spend a fifth of their time searching libraries for garbage.
gc.set_threshold(50_000)


@contextmanager
def outputs(snakemake: Any) -> Iterator[SimpleNamespace]:
    """Yield a draft for each named output, which replaces that output if the block succeeds.

    Nothing is published unless the job still belongs to its run, as `run` explains. A rule that
    reads users' data names them in its param `data`, with their checksums.

    A draft is a Path, or a list of them where the rule gives a list. What the block prints goes to
    the rule's log, and to the terminal when it ends.
    """
    with _logged(Path(snakemake.log[0])), ExitStack() as stack:

        def draft(output: str | list[str]) -> Any:
            if isinstance(output, list):
                return [draft(path) for path in output]
            return stack.enter_context(whole_file(Path(output)))

        drafts = {name: draft(paths) for name, paths in snakemake.output.items()}
        with as_part_of_run(Path(snakemake.output[0]), snakemake.params.get("data", {})):
            yield SimpleNamespace(**drafts)
    gc.freeze()  # the process is about to end, and need not tidy its memory


def chunk(snakemake: Any) -> range:
    """Return the numbers of the job's runs or datasets, from its wildcard `first` to `last`."""
    return range(int(snakemake.wildcards.first), int(snakemake.wildcards.last) + 1)


@contextmanager
def _logged(log: Path) -> Iterator[None]:
    terminal = os.fdopen(os.dup(2), "wb")
    with log.open("wb") as file:
        for descriptor in (1, 2):  # so that compiled code and subprocesses are logged too
            os.dup2(file.fileno(), descriptor)
    try:
        yield
    except InputError as error:
        print(f"Error: {error}")
        sys.exit(1)
    except Exception:
        traceback.print_exc()
        sys.exit(1)
    finally:
        sys.stdout.flush()
        terminal.write(log.read_bytes())
        terminal.flush()
