from .dense import GaussianProcess as GaussianProcess
from .prefixes import fit_prefixes as fit_prefixes
