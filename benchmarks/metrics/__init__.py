"""Metrics. The paper's three are defined in `adios`, whose networks stop on them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
