"""Compare each group's kernels with those of a reference group, such as a control condition."""

from collections.abc import Sequence

from fitlimits.analyses.kernel.findings import Learned, interval
from fitlimits.analyses.kernel.result import Contrasts
from fitlimits.errors import InputError
from fitlimits.human_kernel.uncertainty import SIGNED, JackknifeEstimate
from fitlimits.tables.cells import label
from fitlimits.tables.columns import quoted


def reference_value(asked: object, groups: Sequence[dict[str, str]]) -> str | None:
    """Return the first grouping column's value that `--reference` names, spelt as in the file."""
    if asked is None:
        return None
    if not groups[0]:
        raise InputError("--reference needs groups. Name the column of conditions with --by.")
    column = next(iter(groups[0]))
    values = list(dict.fromkeys(group[column] for group in groups))
    found = [v for v in values if v == asked] or [v for v in values if label(v) == label(asked)]
    if len(found) != 1:
        raise InputError(
            f"--reference is {str(asked)!r}. It must be one value of {column!r}: {quoted(values)}."
        )
    if len(values) == 1:
        raise InputError(f"--reference needs a second value of {column!r} to compare with it.")
    return found[0]


def compare(groups: Sequence[Learned], reference: str) -> None:
    """Add to each record how it differs from the group with `reference` as its first value.

    Any further grouping columns must match, so that a task is compared with itself.
    """
    by_values = {tuple(learned.record.group.values()): learned for learned in groups}
    for (first, *rest), learned in by_values.items():
        record, other = learned.record, by_values.get((reference, *rest))
        if other is None:
            record.warnings.append("There is no usable reference group to compare this one with.")
        elif first != reference:
            record.reference = other.record.group
            for name, entry in (record.kernels or {}).items():
                keys = [key.removesuffix("_interval") for key in entry.intervals]
                keys += ["typical_lengthscale"] if "lengthscale" in keys else []
                found = _contrasts(keys, learned.estimates[name], other.estimates[name])
                entry.versus_reference = found if keys else None


def _contrasts(
    keys: Sequence[str], ours: dict[str, JackknifeEstimate], theirs: dict[str, JackknifeEstimate]
) -> Contrasts:
    """Return our ratio to, or difference from, theirs for each of `keys`, with intervals."""
    found = Contrasts()
    for key in keys:
        name = f"{key}_{'difference' if key in SIGNED else 'ratio'}"
        contrast = ours[key].minus(theirs[key]) if key in ours and key in theirs else None
        found.values[name] = contrast.point() if contrast else None
        found.intervals[f"{name}_interval"] = interval(contrast)
    return found
