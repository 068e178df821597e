# snakemake --profile profiles/slurm
# Add your site's slurm_partition and slurm_account under default-resources if it needs them.
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
retries: 2 # each attempt asks for more memory and time
# sacct, the default, hangs on cancelled jobs and where accounting is off.
slurm-status-command: squeue

# Every job has one thread, and Snakemake caps BLAS and OpenMP at that number.
set-threads:
  oracle_simulate: 1
  gp_compile: 1
  gp_fit: 1
  gp_gather: 1
  gp_diagnostics: 1
  passes_simulate: 1
  coverage_simulate: 1
  estimators_simulate: 1
  dimensions_simulate: 1
  recovery_simulate: 1
  own_analysis: 1

# Run times are minutes. Rules that take a few seconds are local and need no entry.
default-resources:
  mem_mb: 1000 * attempt
  runtime: 15 * attempt
set-resources:
  oracle_simulate: { mem_mb: 500 * attempt, runtime: 15 * attempt }
  gp_compile: { mem_mb: 600 * attempt, runtime: 5 * attempt }
  gp_fit: { mem_mb: 1000 * attempt, runtime: 30 * attempt }
  gp_gather: { mem_mb: 1000 * attempt, runtime: 30 * attempt }
  gp_diagnostics: { mem_mb: 1000 * attempt, runtime: 10 * attempt }
  passes_simulate: { mem_mb: 500 * attempt, runtime: 15 * attempt }
  coverage_simulate: { mem_mb: 500 * attempt, runtime: 15 * attempt }
  estimators_simulate: { mem_mb: 1000 * attempt, runtime: 30 * attempt }
  dimensions_simulate: { mem_mb: 1000 * attempt, runtime: 30 * attempt }
  recovery_simulate: { mem_mb: 500 * attempt, runtime: 30 * attempt }
  own_analysis: { mem_mb: 2000 * attempt, runtime: 30 * attempt }
