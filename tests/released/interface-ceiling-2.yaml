# The flags and arguments of `ceiling` and `plan` that came after the first release.
flags:
  ceiling: [--rate, --options, --counts, --fixed-stimuli, --order, --summary]
  plan: [--share]
arguments:
  fitlimits.ceiling: [table, stimulus, response, by, trial, positive, missing, predictions, passes, positives,
    progress, rate, options, counts, fixed_stimuli, order, summary]
  fitlimits.plan: [trials, consistency, progress, share]
