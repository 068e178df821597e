"""`fitlimits reproduce`: run the packaged workflow in the current folder."""

import typer

from fitlimits.pipeline.arguments import (
    become_snakemake,
    check_folders,
    for_snakemake,
    with_default_profile,
)
from fitlimits.pipeline.locations import SNAKEFILE

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}
OWN_LOGGING = {"--logger", "--quiet", "-q", "--verbose", "--printshellcmds", "-p"}


def reproduce(context: typer.Context) -> None:
    """Reproduce the two papers in the current folder.

    All arguments go to Snakemake: targets such as oracle or gp first, then options such as
    --cores 2, --dry-run or --config gp.max_n=50. A config.yaml in this folder overrides the
    defaults, key by key. For Slurm, add --profile slurm.
    """
    run_workflow(list(context.args))


def run_workflow(arguments: list[str]) -> None:
    """Become Snakemake, after catching the slips that it would answer with a traceback."""
    check_folders(arguments)
    flags = {argument.partition("=")[0] for argument in arguments}
    logger = [] if flags & OWN_LOGGING else ["--logger", "fitlimits"]
    arguments = with_default_profile(for_snakemake(arguments, packaged_profiles=True))
    become_snakemake([*logger, "--snakefile", SNAKEFILE, *arguments])
