# The flags and arguments of `kernel` that came after the first release.
flags:
  kernel: [--participant, --task, --given, --missing, --x-type, --kernel, --reference]
arguments:
  fitlimits.kernel: [table, x, y, by, min_time, max_time, max_roughness, progress, participant, task, given, missing,
    x_type, kernel, reference]
