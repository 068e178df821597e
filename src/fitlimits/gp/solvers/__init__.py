"""Ways to compute the likelihood, each fastest for some kernels and inputs."""
