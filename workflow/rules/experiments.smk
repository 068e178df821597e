rule stimuli_data:
    """Draw the stimuli of the three experiments."""
    input:
        RUN.settings("stimuli_data", seed=SEED, stimuli=SETTINGS["stimuli"]),
    output:
        RESULTS / "stimuli/progressive.json",
        RESULTS / "stimuli/unconventional.json",
        RESULTS / "stimuli/occam.json",
    log:
        LOGS / "stimuli_data.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule figure_stimuli:
    """Draw a figure of each experiment's stimuli."""
    input:
        RUN.settings("figure_stimuli"),
        rules.stimuli_data.output,
    output:
        report(
            RESULTS / "figures/stimuli_progressive.png",
            "../report/stimuli_progressive.rst",
            category="Stimuli",
        ),
        RESULTS / "figures/stimuli_progressive.pdf",
        report(
            RESULTS / "figures/stimuli_unconventional.png",
            "../report/stimuli_unconventional.rst",
            category="Stimuli",
        ),
        RESULTS / "figures/stimuli_unconventional.pdf",
        report(
            RESULTS / "figures/stimuli_occam.png",
            "../report/stimuli_occam.rst",
            category="Stimuli",
        ),
        RESULTS / "figures/stimuli_occam.pdf",
    log:
        LOGS / "figure_stimuli.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule site_build:
    """Bundle the browser task with its libraries. Needs npm."""
    input:
        RUN.settings(
            "site_build",
            experiment=SETTINGS["experiment"] | {"config_digest": config_digest()},
            assets=digest([ASSETS]),
        ),
        rules.stimuli_data.output,
    output:
        directory(RESULTS / "experiment_site"),
    log:
        LOGS / "site_build.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT
