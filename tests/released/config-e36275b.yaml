# Every section of the config of release e36275b, with some values other than the defaults.
format_version: 1
seed: 1
results_dir: results
oracle:
  runs: 50
  consistencies: [0.65, 0.75, 0.9]
  single_trials: 1200
  repeated_stimuli: 400
  passes: 2
  models:
  - {link: logistic, accuracy: 0.75}
  - {link: cubic, accuracy: 0.75}
  - {link: logistic, accuracy: 0.75, lapse: 0.02}
  - {link: probit, accuracy: 0.75}
  - {link: logistic, accuracy: 0.69}
  - {link: logistic, accuracy: 0.75, positive_rate: 0.55}
  chunk_size: 25
gp:
  datasets: [100, 1000]
  max_n: 150
  lengthscale: 4
  signal_sd: 1
  noise_sd: 0.2
  lengthscale_bounds: [1.0e-05, 100000.0]
  kernel: matern12
  fit_kernel: matern52
  inputs: random
  known: [noise_sd]
  chunk_size: 500
  diagnostics:
    datasets: 1000
    profile_n: 5
    sizes: [3, 5, 10, 20]
    other_bounds:
    - [0.01, 100.0]
    - [0.001, 1000.0]
    - [1.0e-08, 100000000.0]
stimuli:
  progressive:
    relationships: 6
    given: 20
    judgments: 33
    noise_sd: 0.05
    sets:
    - {kernel: rbf, lengthscale: 6}
    - {kernel: matern32, lengthscale: 3}
  unconventional:
    sawtooth: {given: 33, judgments: 33, period: 11}
    step: {given: 40, judgments: 40, period: 20}
  occam: {datasets: 4, points: 7, span: 20, lengthscale: 4, noise_sd: 0.2}
experiment:
  consent: 'In this study you will judge patterns in data. We record your answers, how long they take,
    and your participant id. Taking part is voluntary, and you may stop at any time by closing the page.

    '
  id_parameters: [participant, PROLIFIC_PID, workerId]
  completion_code: ''
  completion_link: http://127.0.0.1:8001/complete?cc=C0DE
scenarios:
  a:
    study: gp
    set:
      datasets: [7]
    vary:
      seed: [4]
extensions:
  passes:
    trials: 2000
    passes: [2, 3, 4, 6, 10, 20, 40]
    runs: 20
  coverage:
    runs: 400
    other_passes: [5, 20]
  power:
    designs:
    - [50, 4]
    - [200, 8]
    - [1000, 2]
    runs: 100
  estimators:
    lengthscales: [1, 2, 4, 8, 16]
    sizes: [3, 4, 5, 7, 10, 15, 20, 30, 50]
    uniform_ranges: [20, 100, 1000]
    datasets: 200
  dimensions:
    dimensions: [1, 2, 4, 8]
    sizes: [5, 10, 20, 40]
    datasets: 1000
  recovery:
    people: [1, 10, 60, 100]
    runs: 25
own_data:
  ceiling:
    a:
      file: [a.csv, b/*.csv]
      stimulus: [image, level]
      response: key
      positive: 'yes'
      where: phase=test
      encoding: cp1252
  lengthscale:
    a: {file: a.csv, x: day, y: level, kernel: matern32, trend: linear, x_type: date, columns: 'day,level'}
  kernel:
    a: {file: a.csv, max_roughness: 1}
  ranks:
    a: {file: a.csv, by: task}
