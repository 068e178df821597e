"""Fill the report's template, with figures embedded so that the page stands alone."""

import base64
import json
import re
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt

from fitlimits.pipeline.claims import changed_settings
from fitlimits.pipeline.locations import DEPARTURES, PACKAGE, WORKFLOW
from fitlimits.studies.catalogue import PAPERS
from fitlimits.studies.oracle.settings import observer_names
from fitlimits.studies.reporting import Table, counted, listed
from fitlimits.studies.scenario_tables import FIGURE_CAPTIONS
from fitlimits.studies.verdict import VERDICTS, Config, Tables
from fitlimits.studies.words import in_words

_TEMPLATES = WORKFLOW / "workflow" / "report"
_STUDIES = PACKAGE / "studies"


def numbers_and_tables(
    studies: Iterable[str], results: Tables, config: Config
) -> tuple[dict[str, dict[str, str]], dict[str, Table]]:
    """Return the numbers of the report's prose, by study and name, and its tables by name.

    They come from each study's report.py, if it has one. The claims' numbers are in claims.csv.
    """
    numbers, tables = {}, dict[str, Table]()
    for study in studies:
        if find_spec(name := f"fitlimits.studies.{study}.report"):
            module = import_module(name)
            numbers[study] = module.numbers(results, config)
            if hasattr(module, "tables"):
                tables |= module.tables(results, config)
    return numbers, tables


def caption(figure: str) -> str:
    """Return the caption of the figure with this name, as one line."""
    return " ".join(next(_STUDIES.glob(f"*/{figure}.rst")).read_text("utf-8").split())


def render_report(folder: Path, results: Tables, studies: list[str]) -> str:
    """Return the HTML of the report on these studies, whose figures are in the results `folder`."""
    provenance = json.loads((folder / "provenance.json").read_bytes())
    config, departures = provenance["config"], _departures()
    numbers, tables = numbers_and_tables(studies, results, config)
    labels = dict.fromkeys(departures, "Departures from the paper")

    def number(kind: str, anchor: str) -> str:
        """Give a figure or a table its label, such as "Table 3", in order of appearance."""
        count = sum(label.startswith(kind) for label in labels.values())
        return labels.setdefault(anchor, f"{kind} {count + 1}")

    def picture(path: str) -> dict[str, Any]:
        """Return a PNG as base64, and the width that its header gives."""
        png = (folder / path).read_bytes()
        return {"data": base64.b64encode(png).decode(), "pixels": int.from_bytes(png[16:20])}

    environment = Environment(
        loader=FileSystemLoader([_TEMPLATES, _STUDIES]), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {
        "counted": counted,
        "listed": listed,
        "in_words": in_words,
        "yaml": lambda value: yaml.safe_dump(
            value, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
    }
    template = environment.get_template("report.html.jinja")
    values = {
        "studies": studies,
        "further": studies[studies.index(PAPERS[-1]) + 1 :],
        "provenance": provenance,
        "config": config,
        "changed": {
            key: yaml.safe_dump([value], default_flow_style=True, allow_unicode=True).strip()[1:-1]
            for key, value in changed_settings(config, studies).items()
        },
        "observers": observer_names(config),
        "judged": results("claims.csv").set_index("id").to_dict("index"),
        "verdicts": VERDICTS,
        "numbers": numbers,
        "tables": tables,
        "departures": departures,
        "caption": caption,
        "scenario_captions": FIGURE_CAPTIONS,
        "picture": picture,
        "number": number,
    }
    template.render(values, label=str)  # numbers the figures and tables, which links then name
    return template.render(values, label=labels.__getitem__)


def _departures() -> dict[str, tuple[str, str]]:
    """Return the title and HTML of each section of the manual's page, without its links."""
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", DEPARTURES.read_text("utf-8"))
    markdown, sections = MarkdownIt(), {}
    for section in text.split("\n## ")[1:]:
        title, _, body = section.partition("\n")
        sections[f"departures-{title.lower().replace(' ', '-')}"] = title, markdown.render(body)
    return sections
