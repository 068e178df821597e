"""A comparison in words."""

from collections.abc import Iterator

from fitlimits.pipeline.verification.comparison import Comparison, Number

MAX_NUMBERS = 20


def conclusion(comparison: Comparison, other: str) -> str:
    """Say in a sentence whether the run agrees with the `other`, such as "the reference"."""
    if comparison.agree:
        return (
            f"This run agrees with {other}: every verdict, and {comparison.compared:,} numbers "
            f"within {comparison.allowed_for}."
        )
    counts = {
        "setting": sum(setting.name != "seed" for setting in comparison.settings),
        "verdict": len(comparison.verdicts),
        "number": len(comparison.numbers),
        "altered file": len(comparison.altered),
    }
    found = [f"{count:,} {name}{'s' * (count > 1)}" for name, count in counts.items() if count]
    return f"This run differs from {other}: {', '.join(found)}."


def details(comparison: Comparison, other: str) -> Iterator[str]:
    """Yield a line for each difference, under headings. Of many numbers, the worst are shown."""
    for heading, differences in (
        ("Settings", comparison.settings),
        ("Verdicts", comparison.verdicts),
    ):
        if differences:
            yield f"{heading} in this run, against those in {other}:"
            for one in differences:
                ours, theirs = ("none" if v is None else v for v in (one.ours, one.theirs))
                yield f"  {one.name}: {ours}, against {theirs}"
    if numbers := sorted(comparison.numbers, key=_excess, reverse=True):
        yield f"Numbers that differ by more than {comparison.allowed_for}, the worst first:"
        yield from map(_number, numbers[:MAX_NUMBERS])
        if len(numbers) > MAX_NUMBERS:
            yield f"  and {len(numbers) - MAX_NUMBERS:,} more, which --json lists"
    if comparison.altered:
        yield "Missing, or changed since provenance.json was written; run the workflow again:"
        yield from (f"  {name}" for name in comparison.altered)


def _excess(number: Number) -> float:
    if number.difference is None or not number.allowed:
        return float("inf")
    return abs(number.difference) / number.allowed


def _number(number: Number) -> str:
    row = ", ".join(f"{key} {value}" for key, value in number.row.items())
    ours, theirs = ("none" if v is None else f"{v:.7g}" for v in (number.ours, number.theirs))
    line = f"  {number.table}, {row}, {number.column}: {ours}, against {theirs}"
    if number.difference is None:
        return line
    return f"{line} ({number.difference:+.2g}, where {number.allowed:.2g} is allowed)"
