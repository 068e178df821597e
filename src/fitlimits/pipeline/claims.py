"""Judge the claims of the studies, and say where the settings are not the paper's."""

from collections.abc import Iterable
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from operator import getitem

import pandas as pd

from fitlimits.studies.verdict import Config, Tables


def claims_table(studies: Iterable[str], tables: Tables, config: Config) -> pd.DataFrame:
    """Return claims.csv: a row for each claim of these studies, by paper and then by number."""
    rows = []
    for name in filter(find_spec, (f"fitlimits.studies.{study}.claims" for study in studies)):
        module = import_module(name)
        changed = [key for key in module.PAPER_KEYS if _at(config, key) != _default(key)]
        note = f"not the paper's: {', '.join(changed)}" if changed else "the paper's"
        for claim in module.CLAIMS:
            finding = claim.test(tables, config)
            rows.append(
                {
                    "id": claim.id,
                    "claim": claim.claim,
                    "paper": claim.paper,
                    "measured": finding.measured,
                    "verdict": finding.verdict,
                    "rule": claim.rule,
                    "settings": note,
                    "evidence": " ".join(claim.evidence),
                    "reason": finding.reason,
                }
            )
    letters = [row["id"][0] for row in rows]
    return pd.DataFrame(sorted(rows, key=lambda r: (letters.index(r["id"][0]), int(r["id"][1:]))))


def _at(config: Config, key: str) -> object:
    return reduce(getitem, key.split("."), config)


def _default(key: str) -> object:
    """Return the paper's value, which is the default of the key's section."""
    study = key.partition(".")[0]
    section = import_module(f"fitlimits.studies.{study}.settings").Settings()
    return _at({study: section.model_dump()}, key)
