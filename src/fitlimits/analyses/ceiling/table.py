"""What `ceiling` prints: the ceiling, a table of the models and, for one result, sentences."""

import re
import textwrap

from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.result import BASELINES, in_order
from fitlimits.analyses.ceiling.sentences import about_comparison, about_model, gap_a_trial, p_value
from fitlimits.analyses.printing import number, print_table, printable, span
from fitlimits.analyses.results import Record, Results

WIDTH = 100
TITLE = "The ceiling is the oracle's deviance a trial. Brackets hold 95% intervals."
MODELS = "Deviances are for one trial. The gap and its p are a model's to the oracle."


def show(results: Results, options: Options) -> None:
    """Print a table of the groups and one of their models. A single result gets sentences too."""
    records = list(results) if options.summary else in_order(results)
    usable = [record for record in records if record["status"] == "ok"]
    noise = any(record["internal_noise_interval"] for record in usable)
    print_table(TITLE, [(_group(record), _row(record, noise)) for record in records], WIDTH)
    _say(_footnotes(records, noise, options))
    names = [name for name in usable[0]["models"] if name not in BASELINES]
    if names:
        rows = [
            (_group(record, "model") | {"model": name}, _model_row(name, record))
            for record in usable
            for name in names
        ]
        print_table(MODELS, rows, WIDTH)
    if len(usable) == 1:
        sentences = [about_model(name, usable[0]["models"][name]) for name in names]
        _say(sentences + [about_comparison(pair, usable[0]) for pair in usable[0]["comparisons"]])
    else:
        _say([*_model_notes(usable, names), "For one result over all groups, add --summary."])


def _group(record: Record, taken: str = "") -> dict[str, str]:
    """Return the one column that names a record's group, under a heading that is not `taken`."""
    group = record.get("group") or {}
    heading = ", ".join(group)
    return {"group" if heading == taken else heading: ", ".join(group.values())} if group else {}


def _row(record: Record, noise: bool) -> dict[str, object]:
    """Return a group's entries in the table. With `noise`, internal noise is among them."""
    row = {"trials": record["trials"] or 0, "consistency": "–", "ceiling": "unusable"}
    if usable := record["status"] == "ok":
        deviances = record["per_trial"]
        row["consistency"] = number(record["consistency"], ".3f", record["consistency_interval"])
        estimate = "" if deviances["estimate"] is None else f"{deviances['estimate']:.3f} "
        row["ceiling"] = f"{estimate}[{span(deviances['bounds_interval'], '.3f')}]"
    if noise:
        row["internal noise"] = "–"
        if usable and (ends := record["internal_noise_interval"]):
            values = ["∞" if x is None else f"{x:.2f}" for x in (record["internal_noise"], *ends)]
            row["internal noise"] = "{} [{}, {}]".format(*values)
    return row


def _model_row(name: str, record: Record) -> dict[str, object]:
    """Return a model's entries, among them its test against the one with the lowest deviance."""
    score = record["models"][name]
    row: dict[str, object] = {"deviance": number(score["deviance_per_trial"], ".3f"), "gap": None}
    if ends := gap_a_trial(score):
        row["gap"] = f"[{span(ends, 'z.3f')}]"
    row["p"], row["variance share"] = p_value(score["gap_p"]), None
    if ends := score["variance_share_interval"]:
        share = "" if score["variance_share"] is None else f"{score['variance_share']:z.0%} "
        row["variance share"] = f"{share}[{100 * ends[0]:z.0f}, {100 * ends[1]:z.0f}]"
    if pairs := record["comparisons"]:
        names = {pair[side] for pair in pairs for side in "ab"}
        scored = [(record["models"][own]["deviance_per_trial"], own) for own in names]
        best = min((entry for entry in scored if entry[0] is not None), default=(0, None))[1]
        against = [pair["p_adjusted"] for pair in pairs if {pair["a"], pair["b"]} == {name, best}]
        row["p to best"] = "best" if name == best else p_value(next(iter(against), None))
    return row


def _model_notes(records: list[Record], names: list[str]) -> list[str]:
    """Explain the last column of the table of models, and each kind of missing entry once."""
    scores = [record["models"][name] for record in records for name in names]
    notes = [score["note"] for score in scores if score["variance_share"] is None]
    if len(names) > 1:
        notes.insert(0, "The p to the best model has Holm's correction for the pairs of models.")
    return list(dict.fromkeys(notes))


def _footnotes(records: list[Record], noise: bool, options: Options) -> list[str]:
    """Say what the intervals and predictions speak of, and why an entry is missing."""
    first, notes = next(record for record in records if record["status"] == "ok"), []
    if options.summary:
        stimuli = "on these very stimuli" if options.fixed_stimuli else "and new stimuli"
        notes = [
            f"Over {first['observers']} observers: intervals and tests speak of new ones {stimuli}."
        ]
    if options.predictions and first.get("positive"):
        notes.append(f"Predictions are read as the probability of {first['positive']!r}.")
    if noise and not options.signal:
        notes.append("Internal noise is relative to all variation between stimuli: see --signal.")
    for record in records:
        if note := record["notes"].get("estimate"):
            notes.append(note)
        if record["status"] != "ok":
            notes.append("A warning says why each unusable group is so.")
        elif (note := record["notes"].get("internal_noise")) and (noise or options.signal):
            known = record["internal_noise_interval"]
            notes.append(f"Internal noise of {'∞' if known else '–'}: {note}")
    if unordered := [record for record in records if "checks" in record["notes"]]:
        where = f"In {len(unordered)} of {len(records)} groups: " * (len(records) > 1)
        notes.append(where + unordered[0]["notes"]["checks"])
    return list(dict.fromkeys(notes))


def _say(sentences: list[str]) -> None:
    """Print a paragraph for each sentence."""
    if not sentences:
        return
    wrapper = textwrap.TextWrapper(WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    for sentence in map(printable, sentences):
        # A no-break space keeps a p together with its value.
        print(wrapper.fill(re.sub(r"\bp ([<=]) ", "p\xa0\\1\xa0", sentence)).replace("\xa0", " "))
    print()
