from .custom import kernel_from as kernel_from
from .prefixes import fit_prefixes as fit_prefixes
from .process import GaussianProcess as GaussianProcess
