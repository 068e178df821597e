"""Fill the report's template, with figures embedded so that the page stands alone."""

import base64
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt

from fitlimits.pipeline.locations import DEPARTURES, PACKAGE, WORKFLOW
from fitlimits.studies.catalogue import DEFAULT
from fitlimits.studies.verdict import VERDICTS, Tables
from fitlimits.studies.words import in_words

_TEMPLATES = WORKFLOW / "workflow" / "report"
_STUDIES = PACKAGE / "studies"


def render_report(results: Path, table: Tables, studies: list[str], observers: list[str]) -> str:
    """Return the HTML of the report on these studies. `observers` are the oracle's, by name."""
    provenance = json.loads((results / "provenance.json").read_bytes())
    departures = _departures()
    labels = dict.fromkeys(departures, "Departures from the paper")

    def number(kind: str, anchor: str) -> str:
        count = sum(label.startswith(kind) for label in labels.values())
        return labels.setdefault(anchor, f"{kind} {count + 1}")

    def picture(path: str) -> dict[str, Any]:
        png = (results / path).read_bytes()
        return {"data": base64.b64encode(png).decode(), "pixels": int.from_bytes(png[16:20])}

    environment = Environment(
        loader=FileSystemLoader([_TEMPLATES, _STUDIES]), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {
        "fixed": lambda x, digits: "–" if pd.isna(x) else f"{x:z.{digits}f}".replace("-", "−"),
        "percent": lambda x: f"{x:.1%}",
        "in_words": in_words,
        "listed": lambda items: " and ".join(", ".join(map(str, items)).rsplit(", ", 1)),
        "yaml": lambda x: yaml.safe_dump(
            x, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
    }
    template = environment.get_template("report.html.jinja")
    values = {
        "studies": studies,
        "observers": observers,
        "provenance": provenance,
        "config": provenance["config"],
        "further": [study for study in studies if study not in DEFAULT],
        "departures": departures,
        "table": table,
        "rows": lambda path: table(path).to_dict("records"),
        "caption": lambda name: next(_STUDIES.glob(f"*/{name}.rst")).read_text("utf-8"),
        "picture": picture,
        "number": number,
        "np": np,
        "verdicts": VERDICTS,
    }
    template.render(values, label=str)  # numbers the figures and tables, which links then name
    return template.render(values, label=labels.__getitem__)


def _departures() -> dict[str, tuple[str, str]]:
    """Return the title and HTML of each section of the manual's page, without its links."""
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", DEPARTURES.read_text("utf-8"))
    markdown, sections = MarkdownIt().enable("table"), {}
    for section in text.split("\n## ")[1:]:
        title, _, body = section.partition("\n")
        sections[f"departures-{title.lower().replace(' ', '-')}"] = title, markdown.render(body)
    return sections
