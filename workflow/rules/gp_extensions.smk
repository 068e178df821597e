ESTIMATORS, DIMENSIONS = EXTENSIONS["estimators"], EXTENSIONS["dimensions"]


rule estimators_simulate:
    """Compare the estimators at one true lengthscale."""
    input:
        RUN.settings(
            "estimators_simulate",
            seed=SEED,
            sds={key: GP[key] for key in ("signal_sd", "noise_sd")},
            bounds=GP["lengthscale_bounds"],
            sizes=ESTIMATORS["sizes"],
            ranges=ESTIMATORS["uniform_ranges"],
            datasets=ESTIMATORS["datasets"],
        ),
        ancient(rules.gp_compile.output[0]),
    output:
        RESULTS / "extensions/parts/estimators/{lengthscale}.csv",
    log:
        LOGS / "estimators_simulate/{lengthscale}.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule estimators_gather:
    """Join the true lengthscales."""
    input:
        RUN.settings("join.estimators", parts=ESTIMATORS["lengthscales"]),
        expand(rules.estimators_simulate.output, lengthscale=sorted(ESTIMATORS["lengthscales"])),
    output:
        RESULTS / "extensions/estimators.csv",
    log:
        LOGS / "estimators_gather.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule dimensions_simulate:
    """Fit scattered inputs in one dimension count."""
    input:
        RUN.settings(
            "dimensions_simulate",
            **STUDY,
            sizes=DIMENSIONS["sizes"],
            datasets=DIMENSIONS["datasets"],
        ),
    output:
        RESULTS / "extensions/parts/dimensions/{dimension}.csv",
    log:
        LOGS / "dimensions_simulate/{dimension}.log",
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule dimensions_gather:
    """Join the dimensions."""
    input:
        RUN.settings("join.dimensions", parts=DIMENSIONS["dimensions"]),
        expand(rules.dimensions_simulate.output, dimension=sorted(DIMENSIONS["dimensions"])),
    output:
        RESULTS / "extensions/dimensions.csv",
    log:
        LOGS / "dimensions_gather.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule figure_conjectures:
    """Draw the estimators, and the bias against dimension."""
    input:
        RUN.settings("figure_conjectures"),
        rules.estimators_gather.output,
        rules.dimensions_gather.output,
    output:
        report(
            RESULTS / "figures/gp_estimators.png",
            "../report/gp_estimators.rst",
            category="Extensions",
        ),
        RESULTS / "figures/gp_estimators.pdf",
        report(
            RESULTS / "figures/gp_dimensions.png",
            "../report/gp_dimensions.rst",
            category="Extensions",
        ),
        RESULTS / "figures/gp_dimensions.pdf",
    log:
        LOGS / "figure_conjectures.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


EXTENSION_TABLES += [*rules.estimators_gather.output, *rules.dimensions_gather.output]
EXTENSION_FIGURES += rules.figure_conjectures.output
