"""Settings that are each in range but cannot be met together."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fitlimits.errors import InputError
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.local_fit import RATIO_BOUNDS
from fitlimits.oracle.observers import LINKS
from fitlimits.oracle.targets import Model

MAX_FITS_IN_JOB = 1_500_000  # keeps a job under 1 GB
MAX_RUNS = 2_000_000  # over all conditions; likewise
MAX_JOBS = 20_000  # Snakemake takes about half a minute to plan this many


def conflicts(settings: dict[str, Any]) -> Iterator[str]:
    """Yield a message for each conflict in settings that have passed the schema."""
    results = Path(settings["results_dir"]).expanduser()
    if any(path.is_file() for path in (results, *results.parents)):
        yield f"results_dir: a file is in the way of {results}. Name a folder."
    yield from _oracle(settings["oracle"])
    yield from _gp(settings["gp"])
    yield from _extensions(settings["extensions"], settings["gp"]["lengthscale_bounds"])
    sets = enumerate(settings["stimuli"]["progressive"]["sets"], 1)
    entries = {f"stimuli.progressive.sets (entry {number})": entry for number, entry in sets}
    series = settings["own_data"]["lengthscale"]
    entries |= {f"own_data.lengthscale.{name}": entry for name, entry in series.items()}
    for key, entry in entries.items():
        if entry.get("kernel", "rbf") not in KERNELS:
            yield f"{key}.kernel is {entry['kernel']!r}. It must be one of {', '.join(KERNELS)}."


def _observer(key: str, model: dict[str, Any], consistencies: list[float]) -> Iterator[str]:
    if model["link"] not in LINKS:
        yield f"{key}: link is {model['link']!r}. It must be one of {', '.join(LINKS)}."
    try:
        for consistency in consistencies:
            Model(**model).check_reachable(consistency)
    except InputError as error:
        yield f"{key}: {error}."


def _oracle(oracle: dict[str, Any]) -> Iterator[str]:
    for number, model in enumerate(oracle["models"], 1):
        key = f"oracle.consistencies with oracle.models (entry {number})"
        if problems := list(_observer(key, model, oracle["consistencies"])):
            yield from problems
            break
    if oracle["runs"] * len(oracle["models"]) * len(oracle["consistencies"]) > MAX_RUNS:
        yield f"oracle.runs gives over {MAX_RUNS:,} runs across the conditions. Lower it."
    if oracle["runs"] > MAX_JOBS * oracle["chunk_size"]:
        yield f"oracle.chunk_size gives over {MAX_JOBS:,} jobs. Raise it."


def _gp(gp: dict[str, Any]) -> Iterator[str]:
    low, high = gp["lengthscale_bounds"]
    if not low < gp["lengthscale"] < high:
        yield (
            f"gp.lengthscale is {gp['lengthscale']:g}. It must lie inside gp.lengthscale_bounds, "
            f"which read as from {low:g} to {high:g}."
        )
    if any(low >= high for low, high in gp["diagnostics"]["other_bounds"]):
        yield "gp.diagnostics.other_bounds: write each pair as [lower, upper]."
    low, high = RATIO_BOUNDS
    if not low < gp["noise_sd"] / gp["signal_sd"] < high:
        yield f"gp.noise_sd must be between {low:g} and {high:g} times gp.signal_sd."
    datasets = max(gp["datasets"])
    if min(gp["chunk_size"], datasets) * gp["max_n"] > MAX_FITS_IN_JOB:
        yield f"gp.chunk_size is too large. Use at most {MAX_FITS_IN_JOB // gp['max_n']}."
    if datasets > MAX_JOBS * gp["chunk_size"]:
        yield f"gp.chunk_size gives over {MAX_JOBS:,} jobs. Raise it."


def _extensions(extensions: dict[str, Any], bounds: list[float]) -> Iterator[str]:
    if extensions["passes"]["trials"] < max(extensions["passes"]["passes"]):
        yield "extensions.passes.trials must be at least the largest of extensions.passes.passes."
    if not all(bounds[0] < scale < bounds[1] for scale in extensions["estimators"]["lengthscales"]):
        yield "extensions.estimators.lengthscales must lie inside gp.lengthscale_bounds."
