"""The methods that ADIOS and the poster are compared with, one file each."""

import pkgutil

import lazy_loader

# A user's own folder `baselines` joins this one, where Python is started beside it.
__path__ = pkgutil.extend_path(__path__, __name__)
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
