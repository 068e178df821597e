"""Fill the report's template, with figures embedded so that the page stands alone."""

import base64
import json

import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from fitlimits.pipeline.job import Job
from fitlimits.pipeline.locations import PACKAGE, WORKFLOW

_TEMPLATES = WORKFLOW / "workflow" / "report"
_STUDIES = PACKAGE / "studies"


def render_report(job: Job) -> str:
    """Return the report's HTML from the job's inputs."""
    provenance = json.loads(job.input("provenance").read_bytes())
    figures = {
        path.stem: {
            "data": base64.b64encode(path.read_bytes()).decode(),
            "caption": next(_STUDIES.glob(f"*/{path.stem}.rst")).read_text("utf-8"),
        }
        for path in job.inputs["figures"]
        if path.suffix == ".png"
    }

    def rows(name: str) -> list[dict[str, object]]:
        return job.result(name).to_dict("records")

    environment = Environment(
        loader=FileSystemLoader([_TEMPLATES, _STUDIES]), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["fixed"] = lambda x, digits: "–" if pd.isna(x) else f"{x:.{digits}f}"
    return environment.get_template("report.html.jinja").render(
        provenance=provenance,
        config=provenance["config"],
        config_text=yaml.safe_dump(
            provenance["config"], sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
        studies=job.settings["studies"],
        figures=figures,
        rows=rows,
    )
