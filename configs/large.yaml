# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# Ten times the papers' replicates: snakemake --configfile configs/large.yaml
results_dir: results-large
oracle:
  runs: 500
  chunk_size: 100
gp:
  datasets: [100, 1000, 10000]
  chunk_size: 1000
