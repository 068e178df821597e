# A small run, to try things out: snakemake --configfile configs/quick.yaml
results_dir: results-quick
oracle:
  runs: 4
gp:
  datasets: [10, 40]
  max_n: 30
  chunk_size: 20
