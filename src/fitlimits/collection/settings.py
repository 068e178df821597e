"""The section `experiment` of the config."""

from typing import Annotated

from pydantic import Field

from fitlimits.settings import Section, Several

CONSENT = (
    "In this study you will judge patterns in data. We record your answers, how long they take, "
    "and your participant id. Taking part is voluntary, and you may stop at any time by closing "
    "the page.\n"
)


class Settings(Section):
    consent: str = Field(default=CONSENT, min_length=1, max_length=50_000)
    id_parameters: Several[Annotated[str, Field(min_length=1)]] = [
        "participant",
        "PROLIFIC_PID",
        "workerId",
    ]
    # Strictly text, because YAML reads 0123 as 83.
    completion_code: str = Field(default="", max_length=100, strict=True)
