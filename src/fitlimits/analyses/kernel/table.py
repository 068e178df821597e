"""What `kernel` prints."""

from typing import Any

import numpy as np

from fitlimits.analyses.kernel.options import Options
from fitlimits.analyses.printing import number, print_table, span
from fitlimits.analyses.results import Record, Results, group_name

Cell = tuple[str, ...] | None

_CONTRASTS = {
    "typical length-scale": "typical_lengthscale_ratio",
    "signal sd": "signal_sd_ratio",
    "noise sd": "noise_sd_ratio",
    "slope difference": "slope_difference",
}


def show(results: Results, options: Options) -> None:
    """Print each group's typical person, its one kernel for everyone, and any comparison."""
    for record in (record for record in results if record["kernels"]):
        kernels, group = record["kernels"].items(), group_name(record["group"])
        where = f" ({group})" if group else ""
        people = "1 person" if record["participants"] == 1 else f"{record['participants']} people"
        _print(f"Learned kernels, from {people}{where}", [_typical(record, *k) for k in kernels])
        given = [("rbf, given alone", record["given_kernel"])] if record["given_kernel"] else []
        _print(f"One kernel for everyone{where}", [_pooled(*k) for k in [*kernels, *given]])
        contrasts = [_contrasts(*k) for k in kernels if k[1].get("versus_reference")]
        _print(f"Compared with {options.reference}, as ratios{where}", contrasts)
    print(
        "In brackets: a 95% interval, with people as the unit, where the curves bound the value."
        "\nTypical: the median person's. Spread: the sd of the log length-scale between people."
        "\nHeld out: a drawn point's log density under a fit to other people; higher is better."
        "\nOne kernel for everyone leans towards the people who draw the roughest curves."
        "\nA mixture lists its components by weight, so the most visible period need not be first."
        "\nA length-scale or period far beyond the span of x just means long."
        "\n--json has every parameter."
    )


def _print(title: str, rows: list[dict[str, object]]) -> None:
    """Print the columns that some row has a value in, unless that is only the family."""
    used = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    if len(used) > 1:
        print_table(title, [({}, {name: row[name] for name in used}) for row in rows])


def _cell(value: Any, form: str, ends: list[float] | None = None) -> Cell:
    """Return a line for each of a mixture's components, or a value with its interval below."""
    if value is None:
        return None
    lines = [number(part, form) for part in np.ravel(value)]
    return (*lines, f"[{span(ends, form)}]") if ends else tuple(lines)


def _entry(fit: Record, key: str) -> Cell:
    return _cell(fit.get(key), ".3g", fit.get(f"{key}_interval"))


def _family(name: str, fit: Record) -> Cell:
    return (name,) if fit["status"] == "ok" else (name, f"({fit['status']})")


def _typical(record: Record, name: str, fit: Record) -> dict[str, object]:
    behind: Cell = None
    if record["best"]:
        best = record["kernels"][record["best"]]
        gap = (best["held_out_score"] or 0) - (fit["held_out_score"] or 0)
        error = number(fit["behind_best_se"], ".3f")
        behind = ("best",) if name == record["best"] else (f"{gap:.3f} ± {error}",)
        behind = ("no better than", fit["same_as"]) if fit["same_as"] else behind
    return {
        "family": _family(name, fit),
        "typical length-scale": _entry(fit, "typical_lengthscale"),
        "spread": _cell(fit["lengthscale_spread"], ".2f"),
        "held out": _cell(fit["held_out_score"], ".3f"),
        "behind the best": behind,
    }


def _pooled(name: str, fit: Record) -> dict[str, object]:
    lengthscale = _entry(fit, "lengthscale")
    if "frequency" in fit:
        pairs = zip(fit["lengthscale"], 1 / np.array(fit["frequency"]), strict=True)
        lengthscale = tuple(f"{scale:.3g}, period {period:.3g}" for scale, period in pairs)
    return {
        "family": _family(name, fit),
        "length-scale": lengthscale,
        "slope": _entry(fit, "slope"),
        "signal sd": _entry(fit, "signal_sd"),
        "noise sd": _entry(fit, "noise_sd"),
    }


def _contrasts(name: str, fit: Record) -> dict[str, object]:
    cells = {title: _entry(fit["versus_reference"], key) for title, key in _CONTRASTS.items()}
    return {"family": name, **cells}
