"""What `kernel` prints."""

import numpy as np

from fitlimits.analyses.kernel.options import Options
from fitlimits.analyses.kernel.result import FittedKernel, LearnedKernels
from fitlimits.analyses.printing import number, print_table
from fitlimits.analyses.results import Results

_GIVEN = "rbf, given points alone"


def show(results: Results, options: Options) -> None:
    """Print a row for each group and family."""
    rows = [
        (record.group, _row(record, name, fit))
        for record in results.records
        for name, fit in [*(record.kernels or {}).items(), (_GIVEN, record.given_kernel)]
        if fit
    ]
    print_table("Learned kernels", rows)
    print(
        "Held out: the log density of a drawn point, under a fit to other people; higher is better."
        "\nA mixture lists its components by weight, so the most visible period need not be first."
        "\nA length-scale or period far beyond the span of x just means long."
        "\n--json has every parameter."
    )


def _row(record: LearnedKernels, name: str, fit: FittedKernel) -> dict[str, object]:
    scores = {name: entry.held_out_score or 0 for name, entry in (record.kernels or {}).items()}
    behind = None
    if record.kernels and record.best and name in scores:
        gap, error = scores[record.best] - scores[name], record.kernels[name].behind_best_se
        behind = "best" if name == record.best else f"{gap:.3f} ± {error:.3f}"
    return {
        "people": record.participants,
        "family": name,
        "status": fit.status,
        "length-scale": ", ".join(f"{scale:.4g}" for scale in np.ravel(fit.shape["lengthscale"])),
        "period": ", ".join(f"{1 / f:.4g}" for f in fit.shape.get("frequency", [])) or None,
        "signal sd": number(fit.signal_sd, ".3g"),
        "noise sd": number(fit.noise_sd, ".3g"),
        "held out": behind and number(scores[name], ".3f"),
        "behind the best": behind,
    }
