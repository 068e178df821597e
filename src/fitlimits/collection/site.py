"""Build the site. Only `public/` is ever served; `study.json` holds the secrets."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from fitlimits.errors import InputError

FORMAT_VERSION = 1
ASSETS = Path(__file__).with_name("browser")
CONFIG = Path("config.yaml")
_BUNDLES = "main.js", "style.css"


def find_npm() -> str:
    """Return npm's path, or say that it is needed."""
    if not (npm := shutil.which("npm")):
        raise InputError("Building the site needs npm, which comes with Node.js. Install it first.")
    return npm


def config_digest() -> str:
    """Hash what this folder's config.yaml says about the site, so that a stale one is noticed."""
    try:
        config = dict(yaml.safe_load(CONFIG.read_bytes()))
    except (OSError, yaml.YAMLError, TypeError, ValueError):  # the build explains a broken config
        config = {}
    parts = [config.get(key) for key in ("seed", "stimuli", "experiment")]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def is_stale(study: dict[str, Any]) -> bool:
    """Return whether this folder has a config.yaml other than the one the study was built from."""
    return CONFIG.exists() and config_digest() != study.get("config_digest")


def has_other_page(study: dict[str, Any]) -> bool:
    """Return whether the study's page was built by another release, as after an upgrade."""
    return _sources_digest() != study.get("sources_digest")


def build_site(
    stimuli: list[dict[str, Any]], settings: dict[str, Any], page: Path, study: Path
) -> None:
    """Write a site's two files, public/index.html and study.json, to these paths."""
    page.write_text(_bundled_page(), encoding="utf-8")
    content = {
        "format_version": FORMAT_VERSION,
        **settings,
        "sources_digest": _sources_digest(),
        "stimuli": {one["experiment"]: one for one in stimuli},
    }
    study.write_text(json.dumps(content))


def read_study(folder: Path) -> dict[str, Any]:
    """Return the study of a built site."""
    try:
        study = json.loads((folder / "study.json").read_bytes())
    except (OSError, ValueError):
        raise InputError(
            f"{folder} is not a built site. Run `fitlimits experiment build`."
        ) from None
    if study.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{folder} was built by another release of fitlimits. Build it again.")
    return study


def _bundled_page() -> str:
    """Return the page with its script, libraries and style inside it.

    It is one file so that it arrives whole or not at all, whatever a proxy refuses.
    """
    with TemporaryDirectory() as work:
        for source in _sources():
            shutil.copyfile(source, Path(work, source.name))
        _npm(work, "install the libraries", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        _npm(work, "bundle the page", "run", "bundle")
        script, style = (Path(work, "bundle", name).read_bytes() for name in _BUNDLES)
    page = (ASSETS / "page/index.html").read_text(encoding="utf-8")
    page = page.replace("<style></style>", f"<style>{style.decode()}</style>")
    return page.replace("<script></script>", f"<script>{script.decode()}</script>")


def _npm(folder: str, purpose: str, *arguments: str) -> None:
    npm = subprocess.run([find_npm(), *arguments], cwd=folder, capture_output=True, text=True)
    if npm.returncode:
        raise InputError(f"npm could not {purpose}:\n{npm.stderr}")


def _sources() -> list[Path]:
    return sorted([*ASSETS.glob("package*.json"), *ASSETS.glob("page/*.*")])


def _sources_digest() -> str:
    return hashlib.sha256(b"".join(source.read_bytes() for source in _sources())).hexdigest()
