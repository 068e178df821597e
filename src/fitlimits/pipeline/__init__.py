"""What the Snakemake workflow needs besides the science: config, freshness, jobs, the report."""
