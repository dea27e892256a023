"""The loader of saved models, brought within reach of this package's lazy exports."""

from adios.saving import load

__all__ = ["load"]
