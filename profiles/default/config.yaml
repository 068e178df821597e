# Applied to every run. Your own --profile, and the command line, override it key by key.
cores: all
scheduler: greedy
# A killed run must simply start again. Snakemake's lock would outlive it, so the Snakefile takes
# one that ends with the process.
rerun-incomplete: true
nolock: true
# Judge inputs by time alone: a recorded checksum can describe results that were since replaced.
max-checksum-file-size: 0

# Snakemake refuses `--config gp.max_n=50` before it reads the Snakefile, but after it reads this.
__use_yte__: true
__definitions__:
  - from fitlimits.pipeline.arguments import restart_if_mended
  - restart_if_mended()
