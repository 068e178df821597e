"""Judge the claims of the studies, and say where the settings are not the paper's."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import pandas as pd
from pydantic_core import to_jsonable_python

from fitlimits.errors import InputError
from fitlimits.studies.catalogue import DEFAULT
from fitlimits.studies.choices.settings import CHOICES
from fitlimits.studies.verdict import NOT_TESTED, Config, Tables


def claims_table(studies: Sequence[str], tables: Tables, config: Config) -> pd.DataFrame:
    """Return claims.csv: a row for each claim of these studies, by paper and then by number."""
    rows, settings = [], changed_settings(config, studies)
    for name in filter(find_spec, (f"fitlimits.studies.{study}.claims" for study in studies)):
        module = import_module(name)
        changed = [key for key in module.PAPER_KEYS if key in settings]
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


def claims_anew(settings: Config) -> pd.DataFrame:
    """Run the studies in this process, and return claims.csv.

    If the `settings` name a `choice`, the result has only the claims that it can touch.
    """
    from fitlimits.studies.alternatives import alternative_tables
    from fitlimits.studies.tables import result_tables

    if "choice" not in settings:
        return claims_table(DEFAULT, result_tables(settings).__getitem__, settings)
    _, studies = CHOICES[settings["choice"]]
    try:
        tables = alternative_tables(settings["choice"], settings)
    except InputError as error:
        modules = (import_module(f"fitlimits.studies.{study}.claims") for study in studies)
        ids = [claim.id for module in modules for claim in module.CLAIMS]
        reason = f"This choice cannot be made at these settings: {str(error).rstrip('.')}."
        return pd.DataFrame({"id": ids, "verdict": NOT_TESTED, "reason": reason})
    return claims_table(studies, tables.__getitem__, settings)


def changed_settings(config: Config, studies: Iterable[str]) -> dict[str, Any]:
    """Return the settings of these studies that are not the defaults, by their dotted keys.

    The defaults are the papers' values, where they give one. A `chunk_size` changes no result.
    """

    def changed(prefix: str, own: Config, default: Config) -> Iterator[tuple[str, Any]]:
        for key, value in default.items():
            if isinstance(value, dict):
                yield from changed(f"{prefix}.{key}", own[key], value)
            elif own[key] != value and key != "chunk_size":
                yield f"{prefix}.{key}", own[key]

    found: dict[str, Any] = {}
    config = to_jsonable_python(config)  # as provenance.json has it, where a tuple is a list
    for study in studies:
        settings = import_module(f"fitlimits.studies.{study}.settings").Settings()
        default = settings.model_dump(mode="json")
        if study in config["extensions"]:
            found.update(changed(f"extensions.{study}", config["extensions"][study], default))
        elif study in config:
            found.update(changed(study, config[study], default))
    return found
