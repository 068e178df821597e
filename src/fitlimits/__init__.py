"""How well could any model do, and how far can a fitted length-scale be trusted?

The public names are those in __init__.pyi, here and in `fitlimits.gp`. They load on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
