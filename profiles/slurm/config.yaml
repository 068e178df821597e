# snakemake --profile profiles/slurm
# Each submitted job states its own memory and time. If your site needs a partition or an account, add:
# default-resources: { slurm_partition: NAME, slurm_account: NAME }
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
retries: 2 # each attempt asks for more memory and time
# sacct, the default, hangs on cancelled jobs and where accounting is off.
slurm-status-command: squeue
