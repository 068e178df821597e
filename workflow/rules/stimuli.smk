from fitlimits.collection.site import config_digest

STIMULI = {name: f"{RESULTS}/stimuli/{name}.json" for name in CONFIG["stimuli"]}


rule stimuli_data:
    """Draw the stimuli of the three human experiments."""
    input:
        KNOWN_SINCE,
    output:
        **STIMULI,
    params:
        stimuli=CONFIG["stimuli"],
        seed=SEED,
        code=digest("gp", "jit", "studies/stimuli/simulation.py"),
    log:
        f"{RESULTS}/logs/stimuli_data.log",
    localrule: True
    script:
        "../../scripts/stimuli_data.py"


rule stimuli_figures:
    """Show each experiment's stimuli."""
    input:
        **STIMULI,
    output:
        **{name: figure("stimuli", f"stimuli_{name}") for name in STIMULI},
    params:
        code=digest("studies/stimuli", *PLOTTING),
    log:
        f"{RESULTS}/logs/stimuli_figures.log",
    localrule: True
    script:
        "../../scripts/stimuli_figures.py"


rule site_build:
    """Bundle the browser task with its libraries. Needs npm."""
    input:
        stimuli=rules.stimuli_data.output,
    output:
        page=f"{RESULTS}/experiment_site/public/index.html",
        study=f"{RESULTS}/experiment_site/study.json",
    params:
        settings=CONFIG["experiment"] | {"config_digest": config_digest()},
        code=digest("collection"),
    log:
        f"{RESULTS}/logs/site_build.log",
    localrule: True
    script:
        "../../scripts/site_build.py"


rule stimuli:
    """Make the human experiments' stimuli and their figures."""
    input:
        rules.stimuli_data.output,
        rules.stimuli_figures.output,


rule experiment_site:
    """Build the browser task, for `fitlimits experiment serve`."""
    input:
        rules.site_build.output,
