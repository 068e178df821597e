"""Build the site. Only `public/` is ever served; `study.json` holds the secrets."""

import filecmp
import hashlib
import json
import re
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
_LIBRARIES = {
    "jspsych.js": "jspsych/dist/index.browser.min.js",
    "jspsych.css": "jspsych/css/jspsych.css",
    "sortable.js": "sortablejs/Sortable.min.js",
}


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


def has_other_pages(folder: Path) -> bool:
    """Return whether a built site's pages differ from this release's, as after an upgrade."""
    names = [path.name for path in (ASSETS / "public").iterdir()]
    same, _, _ = filecmp.cmpfiles(ASSETS / "public", folder / "public", names, shallow=False)
    return same != names


def build_site(stimuli: list[dict[str, Any]], settings: dict[str, Any], folder: Path) -> None:
    """Write the pages, the pinned libraries and the study into a new folder."""
    public = shutil.copytree(ASSETS / "public", folder / "public", copy_function=shutil.copyfile)
    public.chmod(0o755)  # an installation may be read-only
    with TemporaryDirectory() as work:
        for name in "package.json", "package-lock.json":
            shutil.copyfile(ASSETS / name, Path(work, name))
        command = [find_npm(), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        npm = subprocess.run(command, cwd=work, capture_output=True, text=True)
        if npm.returncode:
            raise InputError(f"npm could not install jsPsych:\n{npm.stderr}")
        for name, source in _LIBRARIES.items():
            code = Path(work, "node_modules", source).read_bytes()
            # A browser's developer tools would fetch the source map from another host.
            (public / name).write_bytes(re.sub(rb"//# sourceMappingURL=\S+", b"", code))
    experiments = {one["experiment"]: one for one in stimuli}
    study = {"format_version": FORMAT_VERSION, **settings, "stimuli": experiments}
    (folder / "study.json").write_text(json.dumps(study))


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
