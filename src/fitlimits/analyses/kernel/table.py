"""What `kernel` prints."""

from typing import Any

import numpy as np

from fitlimits.analyses.kernel.options import Options
from fitlimits.analyses.printing import number, print_table, span
from fitlimits.analyses.results import Record, Results

Cell = tuple[str, ...] | None
Rows = list[tuple[dict[str, str], dict[str, object]]]

_GIVEN = "rbf, given points alone"
_CONTRASTS = {
    "length-scale ratio": "lengthscale_ratio",
    "signal sd ratio": "signal_sd_ratio",
    "noise sd ratio": "noise_sd_ratio",
    "slope difference": "slope_difference",
}


def show(results: Results, options: Options) -> None:
    """Print a row for each group and family, and then each comparison with the reference."""
    rows = [
        (record["group"], _row(record, name, fit))
        for record in results
        for name, fit in [*(record["kernels"] or {}).items(), (_GIVEN, record["given_kernel"])]
        if fit
    ]
    print_table("Learned kernels", _without_empty_columns(rows))
    contrasts = [
        (record["group"], {"family": name, **_contrasts(fit["versus_reference"])})
        for record in results
        for name, fit in (record["kernels"] or {}).items()
        if fit.get("versus_reference")
    ]
    if contrasts:
        print_table(f"Compared with {options.reference}", _without_empty_columns(contrasts))
    print(
        "In brackets: a 95% interval, with people as the unit, where the curves bound the value."
        "\nHeld out: a drawn point's log density under a fit to other people; higher is better."
        "\nA mixture lists its components by weight, so the most visible period need not be first."
        "\nA length-scale or period far beyond the span of x just means long."
        "\n--json has every parameter."
    )


def _without_empty_columns(rows: Rows) -> Rows:
    """Leave out the columns that no row has a value in."""
    used = [title for title in rows[0][1] if any(cells[title] for _, cells in rows)]
    return [(group, {title: cells[title] for title in used}) for group, cells in rows]


def _cell(value: Any, form: str, ends: list[float] | None = None) -> Cell:
    """Return a line for each of a mixture's components, or a value with its interval below."""
    if value is None:
        return None
    lines = [number(part, form) for part in np.ravel(value)]
    return (*lines, f"[{span(ends, form)}]") if ends else tuple(lines)


def _row(record: Record, name: str, fit: Record) -> dict[str, object]:
    kernels = record["kernels"] or {}
    scored = kernels.get(name)

    def cell(key: str, form: str = ".3g") -> Cell:
        return _cell(fit.get(key), form, fit.get(f"{key}_interval"))

    behind = None
    if scored and record["best"]:
        gap = (kernels[record["best"]]["held_out_score"] or 0) - (scored["held_out_score"] or 0)
        error = number(scored["behind_best_se"], ".3f")
        behind = "best" if name == record["best"] else f"{gap:.3f} ± {error}"
        behind = f"no better than {scored['same_as']}" if scored["same_as"] else behind
    return {
        "people": record["participants"],
        "family": name,
        "status": fit["status"],
        "length-scale": cell("lengthscale", ".4g"),
        "period": _cell(1 / np.array(fit["frequency"]), ".4g") if "frequency" in fit else None,
        "slope": cell("slope"),
        "signal sd": cell("signal_sd"),
        "noise sd": cell("noise_sd"),
        "held out": scored and number(scored["held_out_score"], ".3f"),
        "behind the best": behind,
    }


def _contrasts(found: Record) -> dict[str, object]:
    return {
        title: _cell(found.get(key), ".3g", found.get(f"{key}_interval"))
        for title, key in _CONTRASTS.items()
    }
