"""Time `ceiling` with two models beside the same file without them, and at ten times the rows.

`plan` is timed beside `ceiling`, as the tutorial runs them.

Times are CPU seconds from start to exit, the least of three runs.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from commands import CEILING
from measure import FITLIMITS, judge, least_costs
from scipy.special import expit


def modelled(observers: int, stimuli: int) -> pd.DataFrame:
    """Two passes of each stimulus, with the true model and one that sees only a part."""
    rng = np.random.default_rng(1)
    gain, bias = rng.uniform(0.3, 1.5, (observers, 1)), rng.normal(0, 0.5, (observers, 1))
    seen, hidden = gain * rng.normal(size=(2, observers, stimuli))
    mu, partial = (expit(bias + odds).repeat(2) for odds in (2 * seen + hidden, 1.7 * seen))
    observer, stimulus = np.divmod(np.arange(len(mu)) // 2, stimuli)
    columns = {"observer": observer, "stimulus": stimulus, "response": rng.binomial(1, mu)}
    return pd.DataFrame(columns | {"whole": mu, "partial": partial})


if __name__ == "__main__":
    plain = [*FITLIMITS, *CEILING.split(), "--json"]
    scored = [*plain, "--predictions", "whole,partial"]
    with TemporaryDirectory() as folder:
        panel, large, small = (Path(folder, f"{name}.csv") for name in ("panel", "large", "small"))
        for file, size in (panel, (37, 800)), (large, (1, 500_000)), (small, (1, 50_000)):
            modelled(*size).to_csv(file, index=False)
        models, summary, baseline = least_costs(
            [*scored, panel], [*scored, "--summary", panel], [*plain, panel]
        )
        growth = least_costs([*scored, large], [*scored, small])
    example = Path(__file__).parents[1] / "examples" / "trials.csv"
    plan = [*FITLIMITS, "plan", "--trials", 2000, "--consistency", 0.75, "--share", 0.85]
    met = [
        judge("the tutorial's plan beside its ceiling", *least_costs(plan, [*plain, example]), 2),
        judge("two models, 37 observers with 800 pairs each", models, baseline, 1.5),
        judge("the same with --summary", summary, baseline, 2),
        judge("one observer, a million rows beside 100,000", *growth, 10),
    ]
    sys.exit(not all(met))
