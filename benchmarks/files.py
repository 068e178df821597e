"""Time `ceiling` on a million rows, in one file and in 500, beside release e1a04e0 on the one.

Times are CPU seconds from start to exit, the least of three runs. It needs the Git history.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import CEILING, trials
from measure import FITLIMITS, Cost, cost, judge, released

FILES, MOST = 500, 1.2


def cpu_cost(*command: object) -> Cost:
    runs = []
    for _ in range(3):
        before = sum(os.times()[2:4])
        megabytes = cost(*command).megabytes
        runs.append(Cost(sum(os.times()[2:4]) - before, megabytes))
    return min(runs, key=lambda run: run.seconds)


if __name__ == "__main__":
    with TemporaryDirectory() as name, released() as release:
        folder, table = Path(name), trials(100, 5000)
        whole, parts = folder / "all.csv", [folder / f"{number}.csv" for number in range(FILES)]
        table.to_csv(whole, index=False)
        for part, (_, rows) in zip(
            parts, table.groupby(table.index * FILES // len(table)), strict=True
        ):
            rows.to_csv(part, index=False)
        options = [*CEILING.split(), "--json"]
        peer = cpu_cost(*release, *options, whole)
        command = [*FITLIMITS, *options]
        met = [
            judge("a million rows in one file", cpu_cost(*command, whole), peer, MOST),
            judge(f"a million rows in {FILES} files", cpu_cost(*command, *parts), peer, MOST),
        ]
    sys.exit(not all(met))
