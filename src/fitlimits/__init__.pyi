from . import gp as gp
from .analyses.ceiling import ceiling as ceiling
from .analyses.lengthscale import lengthscale as lengthscale
from .analyses.plan import plan as plan
from .analyses.results import Results as Results
from .errors import InputError as InputError
from .tables.reader import read_table as read_table
