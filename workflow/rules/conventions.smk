# What the rules of all studies share.
#
# A rule's settings go into `params` as mappings. Snakemake compares parameters by value and not by
# name, so it would not notice that two bare numbers had changed places. A rule that gathers chunks
# repeats their settings, since Snakemake forgets those of a job that was interrupted.
import shlex
import sys

from fitlimits.pipeline.digests import digest
from fitlimits.pipeline.folder import known_since
from fitlimits.pipeline.locations import PACKAGE
from fitlimits.studies.own_functions import own_hashes

MAX_JOBS = 20_000  # Snakemake takes about half a minute to plan this many
SEED = CONFIG["seed"]
SIMULATED = [CONFIG[key] for key in ("oracle", "gp", "scenarios")]  # may name users' functions
METHODS = "oracle", "scoring", "jit", "gp", "lengthscales", "human_kernel"
OBSERVER_CODE = "oracle", "studies/observers.py", "studies/own_functions.py"
PLOTTING = "plotting.py", "studies/panels.py", "studies/reporting.py", "studies/words.py"

# The input of each rule that has no other. Results older than this file are of unknown origin.
KNOWN_SINCE = local(str(known_since(RESULTS, renew=workflow.is_main_process)))

# Snakemake writes Python's path into each job's command without quotes, which a space would break.
if Path(sys.executable).exists():
    sys.executable = shlex.quote(sys.executable)


wildcard_constraints:
    first=r"\d+",
    last=r"\d+",


def growing(amount):
    """Return a resource of which each retry asks for more."""
    return lambda wildcards, attempt: amount * attempt


def chunks(pattern, replicates, size, **wildcards):
    """Return a path for each chunk of runs or datasets, with {first} and {last} filled in."""
    if replicates > MAX_JOBS * size:
        stop(f"There would be over {MAX_JOBS:,} jobs like {pattern}. Raise the chunk_size.")
    ends = [(first, min(first + size, replicates) - 1) for first in range(0, replicates, size)]
    return [pattern.format(first=first, last=last, **wildcards) for first, last in ends]


def in_groups(values, size):
    """Return the values in groups of `size`, each as a wildcard such as 1_2_4, for one job each."""
    values = [str(value) for value in sorted(values)]
    return ["_".join(values[first : first + size]) for first in range(0, len(values), size)]


def figure(study, name):
    """Return a figure's PNG and PDF. Its caption is studies/STUDY/NAME.rst."""
    caption = str(PACKAGE / f"studies/{study}/{name}.rst")
    png = report(f"{RESULTS}/figures/{name}.png", caption, category=study)
    return [png, f"{RESULTS}/figures/{name}.pdf"]


def is_target(rule):
    """Return whether the command line asks for this rule, by the name that a module gave it."""
    return rule.rule.name in workflow.dag_settings.targets


def reported_studies():
    """Return the studies in the report: all if `extensions` is a target, or paper/ has them."""
    return STUDIES if is_target(rules.extensions) or PAPER_HAS_FURTHER else DEFAULT


def reported_results():
    """Return the tables and figures in the report."""
    return DEFAULT_RESULTS + (FURTHER_RESULTS if reported_studies() == STUDIES else [])
