"""The table of claims by choices."""

from string import ascii_uppercase

from fitlimits.studies.choices.settings import CHOICES
from fitlimits.studies.reporting import Table, listed
from fitlimits.studies.verdict import NOT_TESTED, Config, Tables

LETTERS = dict(zip(CHOICES, ascii_uppercase, strict=False))


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the claims that some choice gives another verdict, and how many others there are."""
    table, ours = (
        results("extensions/choices.csv"),
        results("claims.csv").set_index("id")["verdict"],
    )
    own = table["id"].map(ours)
    differs = (table["verdict"] != own) & (table["verdict"] != NOT_TESTED) & (own != NOT_TESTED)
    changed = [claim for claim in ours.index if claim in set(table.loc[differs, "id"])]
    return {
        "changed": listed(changed) if changed else "none",
        "unchanged": str((ours != NOT_TESTED).sum() - len(changed)),
        "datasets": f"{config['extensions']['choices']['datasets']:,}",
    }


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return a row for each claim and a column for each choice."""
    verdicts = results("extensions/choices.csv").set_index(["id", "choice"])["verdict"]
    short = {"reproduced": "yes", "partly": "partly", "not reproduced": "no", NOT_TESTED: "?"}
    rows = [
        [claim, short[ours]]
        + ["·" if (own := verdicts[claim, name]) == ours else short[own] for name in CHOICES]
        for claim, ours in results("claims.csv")[["id", "verdict"]].to_numpy()
    ]
    key = " ".join(f"{LETTERS[name]}: {words}." for name, (words, _) in CHOICES.items())
    caption = (
        "Is each claim reproduced under each other choice? A dot is the same verdict as ours, and "
        f"a question mark is none. {key}"
    )
    return {"choices_table": Table(caption, ["Claim", "Ours", *LETTERS.values()], rows)}
