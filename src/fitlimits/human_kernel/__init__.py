"""Learn the kernel behind people's drawn curves, and summarise their rankings. Pure computation.

Start at `learning.learn`. `conditional` defines the likelihood and `solver` compiles it; `families`
has the kernels, `search` the maximisation, and `uncertainty` the intervals.
"""
