"""What `ceiling` prints: the ceiling, each model's verdict and the comparisons."""

import re
import textwrap

from rich.cells import cell_len

from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.result import BASELINES, in_order
from fitlimits.analyses.ceiling.sentences import about_comparison, about_model
from fitlimits.analyses.printing import number, print_table, printable
from fitlimits.analyses.results import Record, Results, group_name

WIDTH = 100
TITLE = "The ceiling is the oracle's deviance a trial. Brackets hold 95% intervals."


def show(results: Results, options: Options) -> None:
    """Print a table with a row for each group, then a sentence for each model and each pair."""
    if options.summary:
        records, names = list(results), [f"Over {results[0]['observers']} observers"]
    else:
        records = in_order(results)
        names = [group_name(record["group"]) for record in records]
    usable = [record for record in records if record["status"] == "ok"]
    noise = any(record["internal_noise_interval"] for record in usable)
    rows = [(record.get("group", {}), _row(record, noise)) for record in records]
    if _width(rows) <= WIDTH:
        print_table(TITLE, rows)
    else:  # the groups' names are long
        _say("", [TITLE])
        for name, (_, row) in zip(names, rows, strict=True):
            _say(name, [", ".join(f"{key} {value}" for key, value in row.items())])
    _say("", _footnotes(records, noise, options))
    for name, record in zip(names, records, strict=True):
        own = [item for item in record["models"].items() if item[0] not in BASELINES]
        if record["status"] == "ok":
            sentences = [about_model(*item) for item in own]
            _say(name, [*sentences, *map(about_comparison, record["comparisons"])])
    if len(usable) > 1:
        print("For one result over all groups, add --summary.")


def _row(record: Record, noise: bool) -> dict[str, object]:
    """Return a group's entries in the table. With `noise`, internal noise is among them."""
    row: dict[str, object] = {
        "trials": record["trials"] or 0,
        "consistency": "–",
        "ceiling": "unusable",
    }
    if usable := record["status"] == "ok":
        deviances = record["per_trial"]
        row["consistency"] = number(record["consistency"], ".3f", record["consistency_interval"])
        row["ceiling"] = number(deviances["estimate"], ".3f", deviances["bounds_interval"])
    if noise:
        row["internal noise"] = "–"
        if usable and (ends := record["internal_noise_interval"]):
            values = ["∞" if x is None else f"{x:.2f}" for x in (record["internal_noise"], *ends)]
            row["internal noise"] = "{} [{}, {}]".format(*values)
    return row


def _width(rows: list[tuple[dict[str, str], dict[str, object]]]) -> int:
    """Return how many columns of the terminal `print_table` takes for these rows."""
    header = [*rows[0][0], *rows[0][1]]
    lines = [header, *([*group.values(), *row.values()] for group, row in rows)]
    return sum(
        max(cell_len(printable(str(x))) for x in column) + 3 for column in zip(*lines, strict=True)
    )


def _footnotes(records: list[Record], noise: bool, options: Options) -> list[str]:
    """Say what the intervals and predictions speak of, and why an entry is missing."""
    first, notes = next(record for record in records if record["status"] == "ok"), []
    if options.summary:
        stimuli = "on these very stimuli" if options.fixed_stimuli else "and new stimuli"
        notes.append(f"The intervals and tests speak of new observers {stimuli}.")
    if options.predictions and first.get("positive"):
        notes.append(f"Predictions are read as the probability of {first['positive']!r}.")
    if noise and not options.signal:
        notes.append("Internal noise is relative to all variation between stimuli: see --signal.")
    for record in records:
        if record["status"] != "ok":
            notes.append("A warning says why each unusable group is so.")
        elif (note := record["notes"].get("internal_noise")) and (noise or options.signal):
            known = record["internal_noise_interval"]
            notes.append(f"Internal noise of {'∞' if known else '–'}: {note}")
    if unordered := [record for record in records if "checks" in record["notes"]]:
        where = f"In {len(unordered)} of {len(records)} groups: " * (len(records) > 1)
        notes.append(where + unordered[0]["notes"]["checks"])
    return list(dict.fromkeys(notes))


def _say(heading: str, sentences: list[str]) -> None:
    """Print a paragraph for each sentence, under the heading if there is one."""
    if not sentences:
        return
    indent = "  " * bool(heading)
    wrapper = textwrap.TextWrapper(WIDTH, indent, indent + "  ", break_on_hyphens=False)
    if heading:
        print(textwrap.fill(printable(f"{heading}:"), WIDTH))
    for sentence in map(printable, sentences):
        # A no-break space keeps a p together with its value.
        print(wrapper.fill(re.sub(r"\(p (.) ", "(p\xa0\\1\xa0", sentence)).replace("\xa0", " "))
    print()
