# The flags and arguments that programs may rely on.
flags:
  ceiling: [--stimulus, --response, --by, --trial, --positive, --missing, --predictions, --passes, --positives,
    --json, --output, --plot]
  plan: [--trials, --consistency, --json, --output, --plot]
  lengthscale: [--x, --y, --by, --kernel, --json, --output, --plot]
  kernel: [--x, --y, --by, --min-time, --max-time, --max-roughness, --json, --output, --plot]
  ranks: [--by, --json, --output, --plot]
  reproduce: []
  experiment build: []
  experiment serve: [--site, --database, --host, --port]
  experiment export: [--database, --output]
arguments:
  fitlimits.ceiling: [table, stimulus, response, by, trial, positive, missing, predictions, passes, positives,
    progress]
  fitlimits.plan: [trials, consistency, progress]
  fitlimits.lengthscale: [table, x, y, by, kernel, progress]
  fitlimits.kernel: [table, x, y, by, min_time, max_time, max_roughness, progress]
  fitlimits.ranks: [table, by, progress]
  fitlimits.read_table: [path, columns, optional]
  fitlimits.Results.to_json: [self]
  fitlimits.Results.to_frame: [self]
  fitlimits.Results.warnings: [self]
  fitlimits.Results.plot: [self]
  fitlimits.gp.fit_prefixes: [y, lengthscale, signal_sd, noise_sd, spacing, lengthscale_bounds]
  fitlimits.gp.GaussianProcess: [lengthscale, signal_sd, noise_sd, mean, kernel]
  fitlimits.gp.GaussianProcess.sample: [self, x, rng, size]
  fitlimits.gp.GaussianProcess.log_likelihood: [self, x, y]
  fitlimits.gp.GaussianProcess.predict: [self, x, y, x_new]
