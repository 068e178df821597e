# yaml-language-server: $schema=workflow/schemas/config.schema.json
# Every setting of the workflow. The values here are the papers', where they give one.
# Edit and run again: only what depends on a change is redone. Reference: docs/config.md.

format_version: 1
seed: 1
results_dir: results # use another name to keep two sets of results side by side

oracle:
  runs: 50 # for each model and consistency; standard errors fall as its square root
  consistencies: [0.65, 0.75, 0.90] # above 0.63, which these models reach by accuracy alone
  single_trials: 1200
  repeated_stimuli: 400
  passes: 2 # how often each repeated stimulus is shown
  # Numbered from 1. Links: logistic, cubic (the logistic of v³), probit, gumbel, cloglog, or your
  # own as FILE.py:NAME. Unless given, lapse is 0, positive_rate (the share of 1 answers) is 0.5,
  # and sd_ratio (the sd of v with the signal over that without) is 1.
  models:
    - { link: logistic, accuracy: 0.75 }
    - { link: cubic, accuracy: 0.75 }
    - { link: logistic, accuracy: 0.75, lapse: 0.02 }
    - { link: probit, accuracy: 0.75 }
    - { link: logistic, accuracy: 0.69 }
    - { link: logistic, accuracy: 0.75, positive_rate: 0.55 }
  chunk_size: 25 # runs in one job; changes no number

gp:
  datasets: [100, 1000] # each count is summarised; the smaller are the first of the largest
  max_n: 150
  sizes: null # the n at which to fit, such as [3, 5, 10]; null means every n up to max_n
  lengthscale: 4
  signal_sd: 1
  noise_sd: 0.2
  lengthscale_bounds: [1.0e-5, 1.0e+5] # a fit that runs away is reported here
  kernel: rbf # draws the data: rbf, matern12, matern32, matern52, or your own as FILE.py:NAME
  fit_kernel: null # is fitted; null means the same
  inputs: even # or random, with gaps of mean 1; or in a cube, same_density or same_distances
  dimensions: 1 # of the inputs; several need a cube
  lengthscales: shared # by all dimensions, or separate
  estimator: local_ml # the paper's; or global_ml, recommended, or your own as FILE.py:NAME
  known: [] # which of signal_sd and noise_sd stay at their true values
  chunk_size: 500 # datasets in one job; changes no number
  # Closer looks at the first few points of the first datasets.
  diagnostics:
    datasets: 1000
    profile_n: 5 # points behind the likelihood profile
    sizes: [3, 5, 10, 20] # n at which to refit under each of the other bounds
    other_bounds: [[1.0e-2, 1.0e+2], [1.0e-3, 1.0e+3], [1.0e-8, 1.0e+8]]
    large_sample: 20000 # datasets behind the verdicts; with too few, claims are "not tested"
    large_sample_max_n: 30 # they are fitted only up to this n, where fits are cheap

# The human experiments. The numbers of tasks and judgments are the supplement's; the rest is ours.
# Drawing tasks have one point at each whole x, and every signal sd is 1.
stimuli:
  progressive:
    relationships: 6
    given: 20 # points shown before the first judgment
    judgments: 33
    noise_sd: 0.05
    sets: # participants get these in turn. Kernels are as under gp
      - { kernel: rbf, lengthscale: 6 }
      - { kernel: matern32, lengthscale: 3 }
  unconventional: # periods are in points
    sawtooth: { given: 33, judgments: 33, period: 11 }
    step: { given: 40, judgments: 40, period: 20 }
  occam:
    datasets: 4
    points: 7
    span: 20
    lengthscale: 4
    noise_sd: 0.2

# The browser task: fitlimits experiment build
experiment:
  consent: > # plain text; replace it with what your ethics board approved
    In this study you will judge patterns in data. We record your answers, how long they take, and
    your participant id. Taking part is voluntary, and you may stop at any time by closing the page.
  id_parameters: [participant, PROLIFIC_PID, workerId] # where the link may carry the id
  completion_code: "" # one code for everyone, in quotes; if empty, each gets a random one
  completion_link: "" # where people are sent at the end; for Prolific, the study's completion URL

# Grids over any keys of gp or oracle: snakemake scenarios. configs/referee.yaml has examples.
scenarios: {} # { noise: { study: gp, set: { max_n: 50 }, vary: { noise_sd: [0.05, 0.2, 1] } } }

# For a manuscript: snakemake paper
paper:
  prefix: "" # letters before every macro's name, so that two runs can share a document

# Further studies. The default run has estimators and dimensions; snakemake extensions has all.
extensions:
  passes: # estimates of the oracle's deviance, as the same trials go to more passes
    trials: 2000
    passes: [2, 3, 4, 6, 10, 20, 40]
    runs: 20
  coverage: # of the interval around the sharp bounds, in the oracle's design
    runs: 400 # gives a standard error of about 1%
    other_passes: [5, 20] # at which to try the hardest laws as well
  power: # of the test that a model is the oracle, with its level and the intervals' coverage
    designs: [[50, 4], [200, 8], [1000, 2]] # stimuli and passes
    runs: 100 # gives a standard error of about 2%
  estimators: # of the length-scale; the sds and the local fit's bounds come from gp
    lengthscales: [1, 2, 4, 8, 16]
    sizes: [3, 4, 5, 7, 10, 15, 20, 30, 50]
    uniform_ranges: [20, 100, 1000] # upper ends of the uniform priors
    datasets: 200
  dimensions: # the paper's local fit on scattered inputs; the truth comes from gp
    dimensions: [1, 2, 4, 8]
    sizes: [5, 10, 20, 40]
    datasets: 1000
  recovery: # of a known kernel, from simulated people's curves
    people: [1, 10, 60, 100]
    runs: 25
  choices: # the verdicts under other defensible choices
    datasets: 2000 # the most that plain SciPy fits, which is slow

# Your own files: snakemake own_data. Each entry has a name, a file and the command's options.
own_data:
  ceiling: {} # { pilot: { file: examples/trials.csv, stimulus: stimulus, response: response, by: observer } }
  lengthscale: {} # { wells: { file: examples/series.csv, x: date, y: level, by: site } }
  kernel: {} # { pilot: { file: examples/drawings.csv } }
  ranks: {} # { pilot: { file: examples/ranks.csv } }
