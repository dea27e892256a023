"""Measures of a kernel, from its matrix over some rows."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from kernel_features.base import encode_labels


def alignment(K: ArrayLike, y: ArrayLike, *, diagonal: bool = True) -> float:
    """The poster's A(K, K′) = K·K′ / √((K·K)(K′·K′)), from −1 to 1, for `K` (rows, rows) and two classes.

    `diagonal=False` leaves out each row's pair with itself, whose label is always 1. A zero kernel gives 0.
    """
    gram = _square(K)
    n = len(gram)
    signs = 2 * encode_labels(y, n_rows=n)[1] - 1
    if not diagonal:
        np.fill_diagonal(gram, 0)
    norm = np.linalg.norm(gram) * np.sqrt(n * n if diagonal else n * (n - 1))
    return float(signs @ gram @ signs / norm) if norm else 0.0


def effective_rank(K: ArrayLike) -> float:
    """(Σλ)² / Σλ² over the variances λ along Φ's principal axes, for `K` = Φ Φᵀ (rows, rows).

    It is r if the rows spread equally in r directions, and 0 if they are all the same.
    """
    gram = _square(K)
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    norm = np.linalg.norm(gram)
    return float((gram.trace() / norm) ** 2) if norm else 0.0


def _square(K: ArrayLike) -> np.ndarray:
    gram = check_array(K, dtype=np.float64, copy=True, input_name="K")
    if gram.shape[0] != gram.shape[1]:
        raise ValueError(f"K must be square, not of shape {gram.shape}.")
    return gram
