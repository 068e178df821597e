"""Random streams named by what they generate, so that no result depends on the order of work."""

import hashlib

import numpy as np


def generator(seed: int, *identity: str | float) -> np.random.Generator:
    """Return the stream that belongs to one replicate, such as ``generator(1, "dataset", 17)``.

    Numbers count by value: 4 and 4.0 name the same stream.
    """
    name = "/".join(part if isinstance(part, str) else float(part).hex() for part in identity)
    return np.random.default_rng([seed, int.from_bytes(hashlib.sha256(name.encode()).digest())])
