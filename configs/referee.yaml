# yaml-language-server: $schema=../workflow/schemas/config.schema.json
# The questions that a referee would ask next. docs/scenarios.md has the answers.
#   snakemake scenarios --configfile configs/referee.yaml
results_dir: results-referee
scenarios:
  lengthscale_and_noise: # Where does the bias hold, vanish or reverse?
    study: gp
    set: &small { datasets: [1000], max_n: 50 }
    vary: { lengthscale: [1, 2, 4, 8, 16], noise_sd: [0.05, 0.2, 0.5, 1] }
  matern: # Is it peculiar to the RBF kernel?
    study: gp
    set: *small
    vary: { kernel: [rbf, matern12, matern32, matern52] }
  wrong_kernel: # What if the fitted kernel did not draw the data?
    study: gp
    set: *small
    vary: { kernel: [rbf, matern32], fit_kernel: [rbf, matern32] }
  random_inputs: # Does it need an even grid?
    study: gp
    set: *small
    vary: { kernel: [rbf, matern32], inputs: [even, random] }
  known_noise: # Does it come from fitting the two sds as well?
    study: gp
    set: *small
    vary: { known: [[], [noise_sd], [signal_sd], [noise_sd, signal_sd]] }
  passes: # Do more passes help the oracle's estimates?
    study: oracle
    vary: { passes: [2, 4, 10], consistencies: [0.65, 0.75, 0.9] }
  seeds: # Would another seed change a verdict? This one takes about ten minutes.
    study: claims
    vary: { seed: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20] }
