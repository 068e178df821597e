"""A link and a kernel of one's own. docs/config.md shows how to name them."""

import numpy as np


def cauchy(v):
    """A link with heavy tails: the observer errs now and then on the clearest stimuli."""
    return 0.5 + np.arctan(v) / np.pi


def bump(r2):
    """Wendland's kernel, under which points over three length-scales apart are independent."""
    r = np.minimum(np.sqrt(r2) / 3, 1)
    return (1 - r) ** 4 * (4 * r + 1)
