"""Run the whole workflow on two cores at the papers' size, and at ten times that.

Each run starts in an empty folder, so compiling is included. The smaller run is the peer.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import FITLIMITS, Cost, cost, judge

LARGE = Path(__file__).resolve().parents[1] / "configs" / "large.yaml"


def reproduce(*arguments: object) -> Cost:
    with TemporaryDirectory() as folder:
        return cost(*FITLIMITS, "reproduce", "--cores", 2, *arguments, cwd=folder)


if __name__ == "__main__":
    default = reproduce()
    print(f"{'1000 datasets and 50 runs':46}{default.seconds:7.1f} s{default.megabytes:6.0f} MB")
    large = reproduce("--configfile", LARGE)
    sys.exit(
        not judge("10,000 datasets and 500 runs", large, default, 10) or default.megabytes > 1000
    )
