# The flags that the experiments gained after the first release.
flags:
  experiment export: [--byte-order-mark]
arguments: {}
