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
    before = sum(os.times()[2:4])
    megabytes = cost(*command).megabytes
    return Cost(sum(os.times()[2:4]) - before, megabytes)


def least_costs(*commands: list[object]) -> list[Cost]:
    """Let the commands take turns, so that a change in the machine's load meets them all."""
    rounds = [[cpu_cost(*command) for command in commands] for _ in range(3)]
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]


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
        peer, one, many = least_costs(
            [*release, *options, whole],
            [*FITLIMITS, *options, whole],
            [*FITLIMITS, *options, *parts],
        )
    met = [
        judge("a million rows in one file", one, peer, MOST),
        judge(f"a million rows in {FILES} files", many, peer, MOST),
    ]
    sys.exit(not all(met))
