# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# A small run, to try things out: snakemake --configfile configs/quick.yaml
results_dir: results-quick
oracle:
  runs: 10
gp:
  datasets: [10, 40]
  max_n: 30
  chunk_size: 20
  diagnostics: { large_sample: 1000 }
extensions:
  passes: { passes: [2, 4, 10], runs: 2 }
  coverage: { runs: 10 }
  power: { designs: [[50, 4], [200, 2]], runs: 10 }
  estimators: { lengthscales: [2, 8], sizes: [3, 5, 10], datasets: 100 }
  dimensions: { sizes: [5, 10], datasets: 50 }
  choices: { datasets: 200 }
  recovery: { people: [1, 10], runs: 3 }
