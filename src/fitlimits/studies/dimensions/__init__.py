"""Whether under-fitting grows with the dimension of the inputs."""
