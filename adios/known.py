"""Labels that are already known when a row is predicted."""

from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from adios.common.arrays import as_labels

Known: TypeAlias = sparse.csr_array  # rows × labels, float32: 1 is present, -1 absent, and the rest unknown


def as_known(known: Any, shape: tuple[int, int]) -> Known:
    """From an array of 1, 0 and NaN (unknown), or from a sparse matrix of the labels known to be present."""
    if sparse.issparse(known):
        signs = as_labels(known, "known")
    else:
        try:
            values = np.asarray(known, dtype=np.float32)
        except (TypeError, ValueError):
            raise ValueError("known must be a matrix of 1, 0 and NaN.") from None
        present = as_labels(np.where(np.isnan(values), 0, values), "known")
        signs = present - sparse.csr_array(values == 0, dtype=np.float32)
    if signs.shape != shape:
        raise ValueError(f"known has shape {signs.shape}, but the rows and labels make {shape}.")
    return signs
