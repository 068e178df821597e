from fitlimits.studies.gp.settings import diagnostics_of, sizes_of, sweep_of

GP = CONFIG["gp"]
SWEEP = or_stop(sweep_of, CONFIG)
OWN_KERNELS = own_hashes(GP)  # so that an edit to the user's file reruns what used it
GP_SETTINGS = {"sweep": SWEEP, "own": OWN_KERNELS, "sizes": sizes_of(CONFIG)}
GP_CODE = digest(
    "gp",
    "jit",
    "lengthscales",
    "studies/medians.py",
    "studies/sweep.py",
    "studies/one_by_one.py",
    "studies/own_functions.py",
)


rule gp_fit:
    """Draw a chunk of datasets, and fit each at every size."""
    input:
        KNOWN_SINCE,
    output:
        fits=f"{RESULTS}/gp/parts/{{first}}-{{last}}.parquet",
    params:
        settings=GP_SETTINGS,
        code=GP_CODE,
    log:
        f"{RESULTS}/logs/gp_fit/{{first}}-{{last}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/gp_fit/{{first}}-{{last}}.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/gp_fit.py"


rule gp_gather:
    """Join the chunks of fits, and summarise each number of points."""
    input:
        parts=chunks(
            f"{RESULTS}/gp/parts/{{first}}-{{last}}.parquet", max(GP["datasets"]), GP["chunk_size"]
        ),
    output:
        fits=f"{RESULTS}/gp/fits.parquet",
        summary=f"{RESULTS}/gp/summary.csv",
    params:
        settings=GP_SETTINGS,
        datasets=sorted(GP["datasets"]),
        code=[GP_CODE, digest("studies/gp/summary.py")],
    log:
        f"{RESULTS}/logs/gp_gather.log",
    benchmark:
        f"{RESULTS}/benchmarks/gp_gather.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/gp_gather.py"


rule gp_diagnostics:
    """Look closer at few points: many more datasets, other bounds, likelihoods and degeneracy."""
    input:
        KNOWN_SINCE,
    output:
        bound_sensitivity=f"{RESULTS}/gp/bound_sensitivity.csv",
        modes=f"{RESULTS}/gp/modes.csv",
        mass=f"{RESULTS}/gp/mass.csv",
        profile=f"{RESULTS}/gp/profile.csv",
        degeneracy=f"{RESULTS}/gp/degeneracy.csv",
        large_sample=f"{RESULTS}/gp/large_sample.csv",
        hundreds=f"{RESULTS}/gp/hundreds.csv",
    params:
        sweep=SWEEP,
        own=OWN_KERNELS,
        diagnostics=diagnostics_of(CONFIG),
        code=[
            GP_CODE,
            digest("studies/gp/diagnostics.py", "studies/gp/large_sample.py"),
            digest("studies/gp/summary.py", "studies/verdict.py"),
        ],
    log:
        f"{RESULTS}/logs/gp_diagnostics.log",
    benchmark:
        f"{RESULTS}/benchmarks/gp_diagnostics.tsv"
    priority: 1  # the longest job
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/gp_diagnostics.py"


rule gp_figures:
    """Draw the fitted length-scale against the number of points, and one likelihood."""
    input:
        fits=rules.gp_gather.output.fits,
        summary=rules.gp_gather.output.summary,
        profile=rules.gp_diagnostics.output.profile,
    output:
        gp_underfitting=figure("gp", "gp_underfitting"),
        gp_likelihood_profile=figure("gp", "gp_likelihood_profile"),
    params:
        lengthscale=GP["lengthscale"],
        code=digest("studies/gp", *PLOTTING),
    log:
        f"{RESULTS}/logs/gp_figures.log",
    localrule: True
    script:
        "../../scripts/gp_figures.py"


rule gp:
    """Reproduce the tables and figures of the supplement on under-fitting."""
    input:
        rules.gp_gather.output,
        rules.gp_diagnostics.output,
        rules.gp_figures.output,
