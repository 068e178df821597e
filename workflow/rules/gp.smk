GP = SETTINGS["gp"]
TRUTH = {key: GP[key] for key in ("lengthscale", "signal_sd", "noise_sd")}
STUDY = {"seed": SEED, "truth": TRUTH, "bounds": GP["lengthscale_bounds"]}
DIAGNOSTICS = GP["diagnostics"] | {
    "datasets": min(GP["diagnostics"]["datasets"], max(GP["datasets"]))
}


rule gp_compile:
    """Compile the likelihood kernel once, for all later jobs."""
    input:
        RUN.settings("gp_compile"),
    output:
        RESULTS / ".cache/compiled",
    log:
        LOGS / "gp_compile.log",
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule gp_fit:
    """Draw a chunk of datasets and fit every prefix of each."""
    input:
        RUN.settings("gp_fit", **STUDY, max_n=GP["max_n"]),
        ancient(rules.gp_compile.output[0]),
    output:
        RESULTS / "gp/parts/{span}.parquet",
    log:
        LOGS / "gp_fit/{span}.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule gp_gather:
    """Join the chunks and summarise each n."""
    input:
        RUN.settings("gp_gather", datasets=sorted(GP["datasets"]), max_n=GP["max_n"]),
        expand(rules.gp_fit.output, span=spans(max(GP["datasets"]), GP["chunk_size"])),
    output:
        fits=RESULTS / "gp/fits.parquet",
        summary=RESULTS / "gp/summary.csv",
    log:
        LOGS / "gp_gather.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule gp_diagnostics:
    """Look closer at small n: other bounds, likelihood profiles and degeneracy."""
    input:
        RUN.settings("gp_diagnostics", **STUDY, **DIAGNOSTICS),
        ancient(rules.gp_compile.output[0]),
    output:
        sensitivity=RESULTS / "gp/bound_sensitivity.csv",
        modes=RESULTS / "gp/modes.csv",
        profile=RESULTS / "gp/profile.csv",
        degeneracy=RESULTS / "gp/degeneracy.csv",
    log:
        LOGS / "gp_diagnostics.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule figure_gp:
    """Draw the fitted lengthscales against n, and one likelihood profile."""
    input:
        RUN.settings("figure_gp", lengthscale=GP["lengthscale"]),
        rules.gp_gather.output,
        rules.gp_diagnostics.output.profile,
    output:
        report(
            RESULTS / "figures/gp_underfitting.png",
            "../report/gp_underfitting.rst",
            category="GP under-fitting",
        ),
        RESULTS / "figures/gp_underfitting.pdf",
        report(
            RESULTS / "figures/gp_likelihood_profile.png",
            "../report/gp_likelihood_profile.rst",
            category="GP under-fitting",
        ),
        RESULTS / "figures/gp_likelihood_profile.pdf",
    log:
        LOGS / "figure_gp.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


GP_TABLES = [
    *rules.gp_gather.output,
    *rules.gp_diagnostics.output,
]
GP_FIGURES = [*rules.figure_gp.output]
