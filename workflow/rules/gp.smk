from fitlimits.studies.gp.settings import diagnostics_of, sweep_of

GP, SWEEP = CONFIG["gp"], sweep_of(CONFIG)
GP_PART = RESULTS / "gp/parts/{first}-{last}.parquet"


# Look closer at small n: other bounds, likelihood profiles and degeneracy.
use rule job as gp_diagnostics with:
    input:
        settings=RUN.settings("gp.diagnostics", sweep=SWEEP, **diagnostics_of(CONFIG)),
    output:
        bound_sensitivity=RESULTS / "gp/bound_sensitivity.csv",
        modes=RESULTS / "gp/modes.csv",
        profile=RESULTS / "gp/profile.csv",
        degeneracy=RESULTS / "gp/degeneracy.csv",


# Draw a chunk of datasets and fit every prefix of each.
use rule job as gp_fit with:
    input:
        settings=RUN.settings("gp.fit", sweep=SWEEP, max_n=GP["max_n"]),
    output:
        fits=GP_PART,


# Join the chunks and summarise each n.
use rule job as gp_gather with:
    input:
        settings=RUN.settings("gp.gather", datasets=sorted(GP["datasets"]), max_n=GP["max_n"]),
        parts=chunks(GP_PART, max(GP["datasets"]), GP["chunk_size"], "gp.chunk_size"),
    output:
        fits=RESULTS / "gp/fits.parquet",
        summary=RESULTS / "gp/summary.csv",


use rule local_job as gp_figures with:
    input:
        settings=RUN.settings("gp.figures", lengthscale=GP["lengthscale"]),
        fits=rules.gp_gather.output.fits,
        summary=rules.gp_gather.output.summary,
        profile=rules.gp_diagnostics.output.profile,
    output:
        **figures("gp", "gp_underfitting", "gp_likelihood_profile"),
