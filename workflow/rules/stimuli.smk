from fitlimits.collection.site import ASSETS, config_digest
from fitlimits.pipeline.sources import digest

STIMULI = {name: RESULTS / f"stimuli/{name}.json" for name in CONFIG["stimuli"]}


# Draw the stimuli of the three experiments.
use rule local_job as stimuli_data with:
    input:
        settings=RUN.settings("stimuli.data", seed=SEED, stimuli=CONFIG["stimuli"]),
    output:
        **STIMULI,


use rule local_job as stimuli_figures with:
    input:
        **STIMULI,
        settings=RUN.settings("stimuli.figures"),
    output:
        **figures("stimuli", *(f"stimuli_{name}" for name in STIMULI)),


# Bundle the browser task with its libraries. Needs npm.
use rule local_job as site_build with:
    input:
        settings=RUN.settings(
            "stimuli.site",
            experiment=CONFIG["experiment"] | {"config_digest": config_digest()},
            assets=digest([ASSETS]),
        ),
        stimuli=rules.stimuli_data.output,
    output:
        site=directory(RESULTS / "experiment_site"),
