# The flags and arguments of `lengthscale` that came after the first release.
flags:
  lengthscale: [--missing, --x-type, --y-error, --trend]
arguments:
  fitlimits.lengthscale: [table, x, y, by, kernel, progress, missing, x_type, y_error, trend]
