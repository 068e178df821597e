# snakemake --profile profiles/slurm
# Add your site's slurm_partition and slurm_account under default-resources if it needs them.
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
retries: 2 # each attempt asks for more memory and time
# sacct, the default, hangs on cancelled jobs and where accounting is off.
slurm-status-command: squeue

# Every job has one thread, and Snakemake caps BLAS and OpenMP at that number. Run times are
# minutes. Rules that take a few seconds are local and need no entry.
default-resources:
  mem_mb: 1000 * attempt
  runtime: 30 * attempt
set-resources:
  oracle_simulate: { mem_mb: 500 * attempt, runtime: 15 * attempt }
  own_analysis: { mem_mb: 2000 * attempt }
