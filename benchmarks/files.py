"""Time `read_table` on a million simulated trials, in one file and in 500, beside pandas.

The peer is `pandas.read_csv` with every cell kept as text. It is told the separator and the header,
and checks nothing. Times are CPU seconds from start to exit, the least of three runs.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measure import judge, least_costs

ROWS = 1_000_000
MOST = 3  # times as long as the peer

OURS = "import sys, fitlimits; fitlimits.read_table(sys.argv[1:], 'observer,stimulus,response')"
PANDAS = """
import sys, pandas
pandas.concat(pandas.read_csv(file, dtype=str, na_filter=False) for file in sys.argv[1:])
"""


def trials() -> pd.DataFrame:
    """Return 100 observers' answers, with a column of response times that is not asked for."""
    rng = np.random.default_rng(1)
    observer, stimulus = np.divmod(np.arange(ROWS) // 2, ROWS // 200)
    answers = {"response": rng.choice(["yes", "no"], ROWS), "time": rng.gamma(4, 0.2, ROWS)}
    return pd.DataFrame({"observer": observer, "stimulus": stimulus, **answers}).round(3)


if __name__ == "__main__":
    table, met = trials(), []
    for count in 1, 500:
        with TemporaryDirectory() as folder:
            files = [Path(folder, f"{number}.csv") for number in range(count)]
            for number, rows in table.groupby(table.index * count // ROWS):
                rows.to_csv(files[number], index=False)
            costs = least_costs(*([sys.executable, "-c", code, *files] for code in (OURS, PANDAS)))
        met.append(judge(f"a million rows in {count} file(s)", *costs, MOST))
    sys.exit(not all(met))
