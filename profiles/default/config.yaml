# Applied to every run, also beside --profile.
cores: all
scheduler: greedy
# A killed run must simply start again. Snakemake's lock would outlive it, so the Snakefile takes
# one that ends with the process.
rerun-incomplete: true
nolock: true
# Judge inputs by time alone: a recorded checksum can describe results that were since replaced.
max-checksum-file-size: 0
