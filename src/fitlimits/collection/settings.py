"""The section `experiment` of the config."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from fitlimits.settings import Section, Several

CONSENT = (
    "In this study you will judge patterns in data. We record your answers, how long they take, "
    "and your participant id. Taking part is voluntary, and you may stop at any time by closing "
    "the page.\n"
)


def _web_address(link: str) -> str:
    parts = urlsplit(link)
    if link and not (parts.scheme in ("http", "https") and parts.hostname and " " not in link):
        raise ValueError("It must be a whole address, which starts with https:// or http://")
    return link


class Settings(Section):
    consent: str = Field(default=CONSENT, min_length=1, max_length=50_000)
    id_parameters: Several[Annotated[str, Field(min_length=1)]] = [
        "participant",
        "PROLIFIC_PID",
        "workerId",
    ]
    # Strictly text, because YAML reads 0123 as 83.
    completion_code: str = Field(default="", max_length=100, strict=True)
    completion_link: Annotated[str, Field(max_length=2000), AfterValidator(_web_address)] = ""
