# What release e36275b gave for the simulated tables in tables/: some values of the first group,
# the keys of every record, each JSON key with its kind, and the CSV columns.
ceiling:
  command: ceiling trials.csv --by observer --stimulus stimulus --response response --predictions both_features,one_feature
    --order one_feature
  values: {trials: 80, missing: 0, consistency: 0.625, positive_rate: 0.5375, lower: 83.1777, upper: 89.9736,
    models.one_feature.deviance: 90.7759}
  every_record: [group, status, trials, missing, stimuli_by_passes, positive, positive_rate, consistency,
    consistency_interval, model_consistency_bounds, beta, beta_interval, lower, upper, sharp_lower, sharp_upper,
    bounds_interval, per_trial, models, comparisons, options, fixed_stimuli, warnings, format_version]
  json: ['group.observer: text', 'status: text', 'trials: number', 'missing: number', 'stimuli_by_passes.2:
      number', 'positive: text', 'positive_rate: number', 'consistency: number', 'consistency_interval[]:
      number', 'model_consistency_bounds[]: number', 'beta: number', 'beta_interval[]: number', 'lower:
      number', 'upper: number', 'sharp_lower: number', 'sharp_upper: number', 'bounds_interval[]: number',
    'per_trial.beta: number', 'per_trial.beta_interval[]: number', 'per_trial.lower: number', 'per_trial.upper:
      number', 'per_trial.sharp_lower: number', 'per_trial.sharp_upper: number', 'per_trial.bounds_interval[]:
      number', 'models.chance.deviance: number', 'models.chance.deviance_per_trial: number', 'models.chance.gap_interval[]:
      number', 'models.chance.gap_p: number', 'models.chance.beats_oracle: number', 'models.constant_rate.deviance:
      number', 'models.constant_rate.deviance_per_trial: number', 'models.constant_rate.gap_interval[]:
      number', 'models.constant_rate.gap_p: number', 'models.constant_rate.beats_oracle: number', 'models.both_features.deviance:
      number', 'models.both_features.deviance_per_trial: number', 'models.both_features.gap_interval[]:
      number', 'models.both_features.gap_p: number', 'models.both_features.beats_oracle: number', 'models.one_feature.deviance:
      number', 'models.one_feature.deviance_per_trial: number', 'models.one_feature.gap_interval[]: number',
    'models.one_feature.gap_p: number', 'models.one_feature.beats_oracle: number', 'comparisons[].a: text',
    'comparisons[].b: text', 'comparisons[].difference: number', 'comparisons[].interval[]: number', 'comparisons[].p:
      number', 'options: number', 'fixed_stimuli: number', 'caution: text', 'format_version: number',
    'models.chance.share: number', 'models.chance.share_interval[]: number', 'models.constant_rate.share:
      number', 'models.both_features.share: number', 'models.both_features.variance_share: number', 'models.both_features.variance_share_interval[]:
      number', 'models.one_feature.share: number', 'models.one_feature.variance_share: number', 'models.one_feature.variance_share_interval[]:
      number', 'stimuli_by_passes.1: number']
  csv: [group.observer, status, trials, missing, stimuli_by_passes.2, positive, positive_rate, consistency,
    consistency_interval.low, consistency_interval.high, model_consistency_bounds.low, model_consistency_bounds.high,
    beta, beta_interval.low, beta_interval.high, lower, upper, sharp_lower, sharp_upper, bounds_interval.low,
    bounds_interval.high, per_trial.beta, per_trial.beta_interval.low, per_trial.beta_interval.high, per_trial.lower,
    per_trial.upper, per_trial.sharp_lower, per_trial.sharp_upper, per_trial.bounds_interval.low, per_trial.bounds_interval.high,
    models.chance.deviance, models.chance.deviance_per_trial, models.chance.share, models.chance.share_bounds_interval.low,
    models.chance.variance_share, models.chance.variance_share_interval, models.chance.gap_interval.low,
    models.chance.gap_interval.high, models.chance.gap_p, models.chance.beats_oracle, models.constant_rate.deviance,
    models.constant_rate.deviance_per_trial, models.constant_rate.share, models.constant_rate.share_interval,
    models.constant_rate.share_bounds_interval, models.constant_rate.variance_share, models.constant_rate.variance_share_interval,
    models.constant_rate.gap_interval.low, models.constant_rate.gap_interval.high, models.constant_rate.gap_p,
    models.constant_rate.beats_oracle, models.both_features.deviance, models.both_features.deviance_per_trial,
    models.both_features.share, models.both_features.share_interval, models.both_features.share_bounds_interval,
    models.both_features.variance_share, models.both_features.gap_interval.low, models.both_features.gap_interval.high,
    models.both_features.gap_p, models.both_features.beats_oracle, models.one_feature.deviance, models.one_feature.deviance_per_trial,
    models.one_feature.share, models.one_feature.share_interval, models.one_feature.share_bounds_interval,
    models.one_feature.variance_share, models.one_feature.gap_interval.low, models.one_feature.gap_interval.high,
    models.one_feature.gap_p, models.one_feature.beats_oracle, comparisons.1.a, comparisons.1.b, comparisons.1.difference,
    comparisons.1.interval.low, comparisons.1.interval.high, comparisons.1.p, options, fixed_stimuli,
    checks.pass_shift_p, checks.history_p, warnings, caution, format_version, models.chance.share_interval.low,
    models.chance.share_interval.high, models.both_features.variance_share_interval.low, models.both_features.variance_share_interval.high,
    models.one_feature.variance_share_interval.low, models.one_feature.variance_share_interval.high, stimuli_by_passes.1,
    comparisons]
summary:
  command: ceiling trials.csv --by observer --stimulus stimulus --response response --predictions both_features,one_feature
    --summary
  values: {groups: 2, trials: 160, consistency: 0.65, models.one_feature.deviance: 182.217}
  every_record: [groups, trials, consistency, consistency_interval, beta, beta_interval, lower, upper,
    sharp_lower, sharp_upper, bounds_interval, per_trial, models, comparisons, warnings, status, format_version]
  json: ['groups: number', 'trials: number', 'consistency: number', 'consistency_interval[]: number',
    'beta: number', 'beta_interval[]: number', 'lower: number', 'upper: number', 'sharp_lower: number',
    'sharp_upper: number', 'bounds_interval[]: number', 'per_trial.beta: number', 'per_trial.beta_interval[]:
      number', 'per_trial.lower: number', 'per_trial.upper: number', 'per_trial.sharp_lower: number',
    'per_trial.sharp_upper: number', 'per_trial.bounds_interval[]: number', 'models.chance.deviance: number',
    'models.chance.deviance_per_trial: number', 'models.chance.gap_interval[]: number', 'models.chance.gap_p:
      number', 'models.chance.beats_oracle: number', 'models.chance.groups: number', 'models.chance.groups_rejected:
      number', 'models.constant_rate.deviance: number', 'models.constant_rate.deviance_per_trial: number',
    'models.constant_rate.gap_interval[]: number', 'models.constant_rate.gap_p: number', 'models.constant_rate.beats_oracle:
      number', 'models.constant_rate.groups: number', 'models.constant_rate.groups_rejected: number',
    'models.both_features.deviance: number', 'models.both_features.deviance_per_trial: number', 'models.both_features.gap_interval[]:
      number', 'models.both_features.gap_p: number', 'models.both_features.beats_oracle: number', 'models.both_features.groups:
      number', 'models.both_features.groups_rejected: number', 'models.one_feature.deviance: number',
    'models.one_feature.deviance_per_trial: number', 'models.one_feature.gap_interval[]: number', 'models.one_feature.gap_p:
      number', 'models.one_feature.beats_oracle: number', 'models.one_feature.groups: number', 'models.one_feature.groups_rejected:
      number', 'comparisons[].a: text', 'comparisons[].b: text', 'comparisons[].difference: number', 'comparisons[].interval[]:
      number', 'comparisons[].p: number', 'comparisons[].groups: number', 'comparisons[].a_better: number',
    'comparisons[].b_better: number', 'status: text', 'format_version: number']
  csv: [groups, trials, consistency, consistency_interval.low, consistency_interval.high, beta, beta_interval.low,
    beta_interval.high, lower, upper, sharp_lower, sharp_upper, bounds_interval.low, bounds_interval.high,
    per_trial.beta, per_trial.beta_interval.low, per_trial.beta_interval.high, per_trial.lower, per_trial.upper,
    per_trial.sharp_lower, per_trial.sharp_upper, per_trial.bounds_interval.low, per_trial.bounds_interval.high,
    models.chance.deviance, models.chance.deviance_per_trial, models.chance.share, models.chance.share_interval,
    models.chance.share_bounds_interval, models.chance.variance_share, models.chance.variance_share_interval,
    models.chance.gap_interval.low, models.chance.gap_interval.high, models.chance.gap_p, models.chance.beats_oracle,
    models.chance.groups, models.chance.groups_rejected, models.constant_rate.deviance, models.constant_rate.deviance_per_trial,
    models.constant_rate.share, models.constant_rate.share_interval, models.constant_rate.share_bounds_interval,
    models.constant_rate.variance_share, models.constant_rate.variance_share_interval, models.constant_rate.gap_interval.low,
    models.constant_rate.gap_interval.high, models.constant_rate.gap_p, models.constant_rate.beats_oracle,
    models.constant_rate.groups, models.constant_rate.groups_rejected, models.both_features.deviance,
    models.both_features.deviance_per_trial, models.both_features.share, models.both_features.share_interval,
    models.both_features.share_bounds_interval, models.both_features.variance_share, models.both_features.variance_share_interval,
    models.both_features.gap_interval.low, models.both_features.gap_interval.high, models.both_features.gap_p,
    models.both_features.beats_oracle, models.both_features.groups, models.both_features.groups_rejected,
    models.one_feature.deviance, models.one_feature.deviance_per_trial, models.one_feature.share, models.one_feature.share_interval,
    models.one_feature.share_bounds_interval, models.one_feature.variance_share, models.one_feature.variance_share_interval,
    models.one_feature.gap_interval.low, models.one_feature.gap_interval.high, models.one_feature.gap_p,
    models.one_feature.beats_oracle, models.one_feature.groups, models.one_feature.groups_rejected, comparisons.1.a,
    comparisons.1.b, comparisons.1.difference, comparisons.1.interval.low, comparisons.1.interval.high,
    comparisons.1.p, comparisons.1.groups, comparisons.1.a_better, comparisons.1.b_better, warnings, status,
    format_version]
plan:
  command: plan --trials 20 --consistency 0.75 --share 0.8
  values: {trials: 20, passes: 2, repeated_stimuli: 10, single_trials: 0}
  every_record: [trials, passes, repeated_stimuli, single_trials, width, width_se, width_per_trial, sharp_width,
    beta_width, power, format_version]
  json: ['trials: number', 'passes: number', 'repeated_stimuli: number', 'single_trials: number', 'width:
      number', 'width_se: number', 'width_per_trial: number', 'sharp_width: number', 'beta_width: number',
    'power: number', 'format_version: number']
  csv: [trials, passes, repeated_stimuli, single_trials, width, width_se, width_per_trial, sharp_width,
    beta_width, power, format_version]
dates:
  command: lengthscale series.csv --x date --y level --by site --kernel matern32 --trend linear
  values: {n: 16, missing: 0, unit: days, kernel: matern32, trend: linear, ml_lengthscale: 4.90029, log_likelihood: -1.9637}
  every_record: [group, status, n, missing, kernel, unit, lengthscale, interval, mean, signal_sd, noise_sd,
    ml_lengthscale, log_likelihood, ml_mean, ml_signal_sd, ml_noise_sd, ml_status, ml_bias, ml_bias_se,
    ml_median_bias, ml_rmse, ml_limit_share, replicates, trend, slope, ml_slope, modes, warnings, format_version]
  json: ['group.site: text', 'status: text', 'n: number', 'missing: number', 'kernel: text', 'unit: text',
    'lengthscale: number', 'interval[]: number', 'mean: number', 'signal_sd: number', 'noise_sd: number',
    'ml_lengthscale: number', 'log_likelihood: number', 'ml_mean: number', 'ml_signal_sd: number', 'ml_noise_sd:
      number', 'ml_status: text', 'ml_bias: number', 'ml_bias_se: number', 'ml_median_bias: number', 'ml_rmse:
      number', 'ml_limit_share: number', 'replicates: number', 'trend: text', 'slope: number', 'ml_slope:
      number', 'modes[].lengthscale: number', 'modes[].log_likelihood: number', 'format_version: number']
  csv: [group.site, status, n, missing, kernel, unit, lengthscale, interval.low, interval.high, mean,
    signal_sd, noise_sd, ml_lengthscale, log_likelihood, ml_mean, ml_signal_sd, ml_noise_sd, ml_status,
    ml_bias, ml_bias_se, ml_median_bias, ml_rmse, ml_limit_share, replicates, trend, slope, ml_slope,
    modes.1.lengthscale, modes.1.log_likelihood, warnings, format_version, modes]
two inputs:
  command: lengthscale series.csv --x day,depth --y level --where site=long
  values: {n: 16}
  every_record: [group, status, n, missing, kernel, unit, lengthscale, interval, mean, signal_sd, noise_sd,
    ml_lengthscale, log_likelihood, ml_mean, ml_signal_sd, ml_noise_sd, ml_status, ml_bias, ml_bias_se,
    ml_median_bias, ml_rmse, ml_limit_share, replicates, trend, slope, ml_slope, modes, warnings, format_version]
  json: ['status: text', 'n: number', 'missing: number', 'kernel: text', 'lengthscale[]: number', 'interval[][]:
      number', 'mean: number', 'signal_sd: number', 'noise_sd: number', 'ml_lengthscale[]: number', 'log_likelihood:
      number', 'ml_mean: number', 'ml_signal_sd: number', 'ml_noise_sd: number', 'ml_status: text', 'ml_bias[]:
      number', 'ml_bias_se[]: number', 'ml_median_bias[]: number', 'ml_rmse[]: number', 'ml_limit_share[]:
      number', 'replicates: number', 'modes[].lengthscale[]: number', 'modes[].log_likelihood: number',
    'format_version: number']
  csv: [status, n, missing, kernel, unit.1, unit.2, lengthscale.1, lengthscale.2, interval.1.low, interval.1.high,
    interval.2.low, interval.2.high, mean, signal_sd, noise_sd, ml_lengthscale.1, ml_lengthscale.2, log_likelihood,
    ml_mean, ml_signal_sd, ml_noise_sd, ml_status, ml_bias.1, ml_bias.2, ml_bias_se.1, ml_bias_se.2, ml_median_bias.1,
    ml_median_bias.2, ml_rmse.1, ml_rmse.2, ml_limit_share.1, ml_limit_share.2, replicates, trend, slope,
    ml_slope, modes.1.lengthscale.1, modes.1.lengthscale.2, modes.1.log_likelihood, warnings, format_version]
kernel:
  command: kernel drawings.csv
  values: {participants: 3, points: 60, kernels.rbf.lengthscale: 2.84814}
  every_record: [group, status, participants, points, dropped, unit, best, kernels, given_kernel, empirical,
    warnings, format_version]
  json: ['group.task: text', 'status: text', 'participants: number', 'points: number', 'best: text', 'kernels.rbf.lengthscale:
      number', 'kernels.rbf.status: text', 'kernels.rbf.mean: number', 'kernels.rbf.signal_sd: number',
    'kernels.rbf.noise_sd: number', 'kernels.rbf.given_noise_sd: number', 'kernels.rbf.log_likelihood:
      number', 'kernels.rbf.held_out_score: number', 'kernels.rbf.behind_best_se: number', 'kernels.rbf.lengthscale_interval[]:
      number', 'kernels.rbf.mean_interval[]: number', 'kernels.rbf.signal_sd_interval[]: number', 'kernels.rbf.noise_sd_interval[]:
      number', 'kernels.matern32.lengthscale: number', 'kernels.matern32.status: text', 'kernels.matern32.mean:
      number', 'kernels.matern32.signal_sd: number', 'kernels.matern32.noise_sd: number', 'kernels.matern32.given_noise_sd:
      number', 'kernels.matern32.log_likelihood: number', 'kernels.matern32.held_out_score: number', 'kernels.matern32.behind_best_se:
      number', 'kernels.matern32.lengthscale_interval[]: number', 'kernels.matern32.mean_interval[]: number',
    'kernels.matern32.signal_sd_interval[]: number', 'kernels.rational_quadratic.lengthscale: number',
    'kernels.rational_quadratic.alpha: number', 'kernels.rational_quadratic.status: text', 'kernels.rational_quadratic.mean:
      number', 'kernels.rational_quadratic.signal_sd: number', 'kernels.rational_quadratic.noise_sd: number',
    'kernels.rational_quadratic.given_noise_sd: number', 'kernels.rational_quadratic.log_likelihood: number',
    'kernels.rational_quadratic.held_out_score: number', 'kernels.rational_quadratic.behind_best_se: number',
    'kernels.rational_quadratic.same_as: text', 'kernels.rational_quadratic.lengthscale_interval[]: number',
    'kernels.rational_quadratic.mean_interval[]: number', 'kernels.rational_quadratic.signal_sd_interval[]:
      number', 'kernels.rational_quadratic.noise_sd_interval[]: number', 'kernels.spectral_mixture.weight[]:
      number', 'kernels.spectral_mixture.lengthscale[]: number', 'kernels.spectral_mixture.frequency[]:
      number', 'kernels.spectral_mixture.status: text', 'kernels.spectral_mixture.mean: number', 'kernels.spectral_mixture.signal_sd:
      number', 'kernels.spectral_mixture.noise_sd: number', 'kernels.spectral_mixture.given_noise_sd:
      number', 'kernels.spectral_mixture.log_likelihood: number', 'kernels.spectral_mixture.held_out_score:
      number', 'kernels.spectral_mixture.behind_best_se: number', 'kernels.linear.slope: number', 'kernels.linear.slope_sd:
      number', 'kernels.linear.status: text', 'kernels.linear.noise_sd: number', 'kernels.linear.given_noise_sd:
      number', 'kernels.linear.log_likelihood: number', 'kernels.linear.held_out_score: number', 'kernels.linear.behind_best_se:
      number', 'kernels.linear.slope_interval[]: number', 'kernels.linear.noise_sd_interval[]: number',
    'kernels.linear_matern32.lengthscale: number', 'kernels.linear_matern32.slope: number', 'kernels.linear_matern32.slope_sd:
      number', 'kernels.linear_matern32.status: text', 'kernels.linear_matern32.signal_sd: number', 'kernels.linear_matern32.noise_sd:
      number', 'kernels.linear_matern32.given_noise_sd: number', 'kernels.linear_matern32.log_likelihood:
      number', 'kernels.linear_matern32.held_out_score: number', 'kernels.linear_matern32.behind_best_se:
      number', 'kernels.linear_matern32.same_as: text', 'kernels.linear_matern32.lengthscale_interval[]:
      number', 'kernels.linear_matern32.slope_interval[]: number', 'kernels.linear_matern32.signal_sd_interval[]:
      number', 'given_kernel.lengthscale: number', 'given_kernel.status: text', 'given_kernel.mean: number',
    'given_kernel.signal_sd: number', 'given_kernel.noise_sd: number', 'empirical.curves: number', 'empirical.x[]:
      number', 'empirical.mean[]: number', 'empirical.covariance[][]: number', 'format_version: number']
  csv: [group.task, status, participants, points, dropped, unit, best, kernels.rbf.lengthscale, kernels.rbf.status,
    kernels.rbf.mean, kernels.rbf.signal_sd, kernels.rbf.noise_sd, kernels.rbf.given_noise_sd, kernels.rbf.log_likelihood,
    kernels.rbf.held_out_score, kernels.rbf.behind_best_se, kernels.rbf.same_as, kernels.rbf.lengthscale_interval.low,
    kernels.rbf.lengthscale_interval.high, kernels.rbf.mean_interval.low, kernels.rbf.mean_interval.high,
    kernels.rbf.signal_sd_interval.low, kernels.rbf.signal_sd_interval.high, kernels.rbf.noise_sd_interval.low,
    kernels.rbf.noise_sd_interval.high, kernels.rbf.given_noise_sd_interval, kernels.matern32.lengthscale,
    kernels.matern32.status, kernels.matern32.mean, kernels.matern32.signal_sd, kernels.matern32.noise_sd,
    kernels.matern32.given_noise_sd, kernels.matern32.log_likelihood, kernels.matern32.held_out_score,
    kernels.matern32.behind_best_se, kernels.matern32.same_as, kernels.matern32.lengthscale_interval.low,
    kernels.matern32.lengthscale_interval.high, kernels.matern32.mean_interval.low, kernels.matern32.mean_interval.high,
    kernels.matern32.signal_sd_interval.low, kernels.matern32.signal_sd_interval.high, kernels.matern32.noise_sd_interval,
    kernels.matern32.given_noise_sd_interval, kernels.rational_quadratic.lengthscale, kernels.rational_quadratic.alpha,
    kernels.rational_quadratic.status, kernels.rational_quadratic.mean, kernels.rational_quadratic.signal_sd,
    kernels.rational_quadratic.noise_sd, kernels.rational_quadratic.given_noise_sd, kernels.rational_quadratic.log_likelihood,
    kernels.rational_quadratic.held_out_score, kernels.rational_quadratic.behind_best_se, kernels.rational_quadratic.same_as,
    kernels.rational_quadratic.lengthscale_interval.low, kernels.rational_quadratic.lengthscale_interval.high,
    kernels.rational_quadratic.alpha_interval, kernels.rational_quadratic.mean_interval.low, kernels.rational_quadratic.mean_interval.high,
    kernels.rational_quadratic.signal_sd_interval.low, kernels.rational_quadratic.signal_sd_interval.high,
    kernels.rational_quadratic.noise_sd_interval.low, kernels.rational_quadratic.noise_sd_interval.high,
    kernels.rational_quadratic.given_noise_sd_interval, kernels.spectral_mixture.weight.1, kernels.spectral_mixture.weight.2,
    kernels.spectral_mixture.weight.3, kernels.spectral_mixture.lengthscale.1, kernels.spectral_mixture.lengthscale.2,
    kernels.spectral_mixture.lengthscale.3, kernels.spectral_mixture.frequency.1, kernels.spectral_mixture.frequency.2,
    kernels.spectral_mixture.frequency.3, kernels.spectral_mixture.status, kernels.spectral_mixture.mean,
    kernels.spectral_mixture.signal_sd, kernels.spectral_mixture.noise_sd, kernels.spectral_mixture.given_noise_sd,
    kernels.spectral_mixture.log_likelihood, kernels.spectral_mixture.held_out_score, kernels.spectral_mixture.behind_best_se,
    kernels.spectral_mixture.same_as, kernels.linear.slope, kernels.linear.slope_sd, kernels.linear.lengthscale,
    kernels.linear.status, kernels.linear.mean, kernels.linear.signal_sd, kernels.linear.noise_sd, kernels.linear.given_noise_sd,
    kernels.linear.log_likelihood, kernels.linear.held_out_score, kernels.linear.behind_best_se, kernels.linear.same_as,
    kernels.linear.slope_interval.low, kernels.linear.slope_interval.high, kernels.linear.slope_sd_interval,
    kernels.linear.noise_sd_interval.low, kernels.linear.noise_sd_interval.high, kernels.linear.given_noise_sd_interval,
    kernels.linear_matern32.lengthscale, kernels.linear_matern32.slope, kernels.linear_matern32.slope_sd,
    kernels.linear_matern32.status, kernels.linear_matern32.mean, kernels.linear_matern32.signal_sd, kernels.linear_matern32.noise_sd,
    kernels.linear_matern32.given_noise_sd, kernels.linear_matern32.log_likelihood, kernels.linear_matern32.held_out_score,
    kernels.linear_matern32.behind_best_se, kernels.linear_matern32.same_as, kernels.linear_matern32.lengthscale_interval.low,
    kernels.linear_matern32.lengthscale_interval.high, kernels.linear_matern32.slope_interval.low, kernels.linear_matern32.slope_interval.high,
    kernels.linear_matern32.slope_sd_interval, kernels.linear_matern32.signal_sd_interval.low, kernels.linear_matern32.signal_sd_interval.high,
    kernels.linear_matern32.noise_sd_interval, kernels.linear_matern32.given_noise_sd_interval, given_kernel.lengthscale,
    given_kernel.status, given_kernel.mean, given_kernel.signal_sd, given_kernel.noise_sd, warnings, format_version]
ranks:
  command: ranks ranks.csv
  values: {participants: 3, rankings: 3, curves.true.mean_rank: 4.0, curves.true.first_share: 0.0, curves.true.ml_rank: 2.0}
  every_record: [group, status, participants, rankings, curves, preference, warnings, format_version]
  json: ['status: text', 'participants: number', 'rankings: number', 'curves.ml_exp(-1).first_share: number',
    'curves.ml_exp(-1).first_share_interval[]: number', 'curves.ml_exp(-1).mean_rank: number', 'curves.ml_exp(-1).mean_rank_interval[]:
      number', 'curves.ml_exp(-1).ml_rank: number', 'curves.ml_exp(-1).above_ml_share: number', 'curves.ml_exp(-1).above_ml_share_interval[]:
      number', 'curves.ml_exp(0.5).first_share: number', 'curves.ml_exp(0.5).first_share_interval[]: number',
    'curves.ml_exp(0.5).mean_rank: number', 'curves.ml_exp(0.5).mean_rank_interval[]: number', 'curves.ml_exp(0.5).ml_rank:
      number', 'curves.ml_exp(0.5).above_ml_share: number', 'curves.ml_exp(0.5).above_ml_share_interval[]:
      number', 'curves.ml.first_share: number', 'curves.ml.first_share_interval[]: number', 'curves.ml.mean_rank:
      number', 'curves.ml.mean_rank_interval[]: number', 'curves.ml.ml_rank: number', 'curves.ml_exp(-1.5).first_share:
      number', 'curves.ml_exp(-1.5).first_share_interval[]: number', 'curves.ml_exp(-1.5).mean_rank: number',
    'curves.ml_exp(-1.5).mean_rank_interval[]: number', 'curves.ml_exp(-1.5).ml_rank: number', 'curves.ml_exp(-1.5).above_ml_share:
      number', 'curves.ml_exp(-1.5).above_ml_share_interval[]: number', 'curves.true.first_share: number',
    'curves.true.first_share_interval[]: number', 'curves.true.mean_rank: number', 'curves.true.mean_rank_interval[]:
      number', 'curves.true.ml_rank: number', 'curves.true.above_ml_share: number', 'curves.true.above_ml_share_interval[]:
      number', 'curves.ml_exp(-2.5).first_share: number', 'curves.ml_exp(-2.5).first_share_interval[]:
      number', 'curves.ml_exp(-2.5).mean_rank: number', 'curves.ml_exp(-2.5).mean_rank_interval[]: number',
    'curves.ml_exp(-2.5).ml_rank: number', 'curves.ml_exp(-2.5).above_ml_share: number', 'curves.ml_exp(-2.5).above_ml_share_interval[]:
      number', 'curves.ml_exp(1).first_share: number', 'curves.ml_exp(1).first_share_interval[]: number',
    'curves.ml_exp(1).mean_rank: number', 'curves.ml_exp(1).mean_rank_interval[]: number', 'curves.ml_exp(1).ml_rank:
      number', 'curves.ml_exp(1).above_ml_share: number', 'curves.ml_exp(1).above_ml_share_interval[]:
      number', 'preference: text', 'format_version: number']
  csv: [status, participants, rankings, curves.ml_exp(-1).first_share, curves.ml_exp(-1).first_share_interval.low,
    curves.ml_exp(-1).first_share_interval.high, curves.ml_exp(-1).mean_rank, curves.ml_exp(-1).mean_rank_interval.low,
    curves.ml_exp(-1).mean_rank_interval.high, curves.ml_exp(-1).ml_rank, curves.ml_exp(-1).above_ml_share,
    curves.ml_exp(-1).above_ml_share_interval.low, curves.ml_exp(-1).above_ml_share_interval.high, curves.ml_exp(0.5).first_share,
    curves.ml_exp(0.5).first_share_interval.low, curves.ml_exp(0.5).first_share_interval.high, curves.ml_exp(0.5).mean_rank,
    curves.ml_exp(0.5).mean_rank_interval.low, curves.ml_exp(0.5).mean_rank_interval.high, curves.ml_exp(0.5).ml_rank,
    curves.ml_exp(0.5).above_ml_share, curves.ml_exp(0.5).above_ml_share_interval.low, curves.ml_exp(0.5).above_ml_share_interval.high,
    curves.ml.first_share, curves.ml.first_share_interval.low, curves.ml.first_share_interval.high, curves.ml.mean_rank,
    curves.ml.mean_rank_interval.low, curves.ml.mean_rank_interval.high, curves.ml.ml_rank, curves.ml.above_ml_share,
    curves.ml.above_ml_share_interval, curves.ml_exp(-1.5).first_share, curves.ml_exp(-1.5).first_share_interval.low,
    curves.ml_exp(-1.5).first_share_interval.high, curves.ml_exp(-1.5).mean_rank, curves.ml_exp(-1.5).mean_rank_interval.low,
    curves.ml_exp(-1.5).mean_rank_interval.high, curves.ml_exp(-1.5).ml_rank, curves.ml_exp(-1.5).above_ml_share,
    curves.ml_exp(-1.5).above_ml_share_interval.low, curves.ml_exp(-1.5).above_ml_share_interval.high,
    curves.true.first_share, curves.true.first_share_interval.low, curves.true.first_share_interval.high,
    curves.true.mean_rank, curves.true.mean_rank_interval.low, curves.true.mean_rank_interval.high, curves.true.ml_rank,
    curves.true.above_ml_share, curves.true.above_ml_share_interval.low, curves.true.above_ml_share_interval.high,
    curves.ml_exp(-2.5).first_share, curves.ml_exp(-2.5).first_share_interval.low, curves.ml_exp(-2.5).first_share_interval.high,
    curves.ml_exp(-2.5).mean_rank, curves.ml_exp(-2.5).mean_rank_interval.low, curves.ml_exp(-2.5).mean_rank_interval.high,
    curves.ml_exp(-2.5).ml_rank, curves.ml_exp(-2.5).above_ml_share, curves.ml_exp(-2.5).above_ml_share_interval.low,
    curves.ml_exp(-2.5).above_ml_share_interval.high, curves.ml_exp(1).first_share, curves.ml_exp(1).first_share_interval.low,
    curves.ml_exp(1).first_share_interval.high, curves.ml_exp(1).mean_rank, curves.ml_exp(1).mean_rank_interval.low,
    curves.ml_exp(1).mean_rank_interval.high, curves.ml_exp(1).ml_rank, curves.ml_exp(1).above_ml_share,
    curves.ml_exp(1).above_ml_share_interval.low, curves.ml_exp(1).above_ml_share_interval.high, preference,
    warnings, format_version]
