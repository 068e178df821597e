# The flags, arguments and values of options that releases document. Add to it; take nothing out.
flags:
  ? ''
  : [--version]
  ceiling: [--stimulus, --response, --by, --trial, --positive, --missing, --predictions, --passes, --positives,
    --rate, --options, --counts, --fixed-stimuli, --order, --summary, --where, --encoding, --columns,
    --json, --output, --plot, --sheet, --decimal, --date-format, --pass-columns,
    --softmax, --signal, --unit, --rater]
  plan: [--trials, --consistency, --share, --json, --output, --plot]
  lengthscale: [--x, --y, --by, --kernel, --missing, --x-type, --y-error, --trend, --period,
    --log, --predict,
    --keep-outliers, --where, --encoding, --columns, --json, --output, --plot, --sheet, --decimal,
    --date-format]
  kernel: [--x, --y, --by, --min-time, --max-time, --max-roughness, --participant, --task, --given, --missing,
    --x-type, --kernel, --reference, --where, --encoding, --columns, --json, --output, --plot, --attempt,
    --keep-outliers, --sheet, --decimal, --date-format]
  ranks: [--fixed-stimuli, --by, --missing, --where, --encoding, --columns, --json, --output, --plot, --sheet, --decimal]
  reproduce: []
  verify: [--against, --json]
  experiment: []
  experiment build: []
  experiment serve: [--site, --database, --host, --port]
  experiment export: [--database, --output, --byte-order-mark]
functions:
  fitlimits.ceiling:
    positional: [table]
    keywords: [stimulus, response, by, trial, positive, missing, predictions, passes, positives, progress,
      rate, options, counts, fixed_stimuli, order, summary, date_format, pass_columns, softmax, signal, unit, rater]
  fitlimits.plan:
    positional: []
    keywords: [trials, consistency, progress, share]
  fitlimits.lengthscale:
    positional: [table]
    keywords: [x, y, by, kernel, progress, missing, x_type, y_error, trend, period, keep_outliers, date_format,
      log, predict]
  fitlimits.kernel:
    positional: [table]
    keywords: [x, y, by, min_time, max_time, max_roughness, progress, participant, task, given, missing,
      x_type, kernel, reference, attempt, keep_outliers, date_format]
  fitlimits.ranks:
    positional: [table]
    keywords: [by, progress, missing, fixed_stimuli]
  fitlimits.read_table:
    positional: [path, columns, optional]
    keywords: [where, missing, encoding, names, sheet, decimal]
  fitlimits.Results.to_json:
    positional: []
    keywords: []
  fitlimits.Results.to_frame:
    positional: []
    keywords: []
  fitlimits.Results.warnings:
    positional: []
    keywords: []
  fitlimits.Results.plot:
    positional: []
    keywords: []
  fitlimits.gp.fit_prefixes:
    positional: [y]
    keywords: [lengthscale, signal_sd, noise_sd, spacing, lengthscale_bounds, kernel, x, known]
  fitlimits.gp.GaussianProcess:
    positional: [lengthscale, signal_sd, noise_sd, mean, kernel]
    keywords: []
  fitlimits.gp.GaussianProcess.sample:
    positional: [x, rng, size]
    keywords: []
  fitlimits.gp.GaussianProcess.log_likelihood:
    positional: [x, y]
    keywords: []
  fitlimits.gp.GaussianProcess.predict:
    positional: [x, y, x_new]
    keywords: []
choices:
  lengthscale:
    kernel: [auto, rbf, matern12, matern32, matern52, damped]
    trend: [auto, none, linear]
    x_type: [number, date]
  kernel:
    kernel: [rbf, matern12, matern32, matern52, rational_quadratic, spectral_mixture, linear, linear_rbf,
      linear_matern12, linear_matern32, linear_matern52]
    x_type: [number, date]
