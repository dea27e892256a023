"""The paper's metrics. They are defined in `adios`, whose networks stop on them."""

from adios.metrics import macro_f1, micro_f1, precision_at_k

__all__ = ["macro_f1", "micro_f1", "precision_at_k"]
