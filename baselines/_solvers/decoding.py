"""Recover sparse label vectors y from codes z ≈ Ay.

The decoders see A only through `gram` = AᵀA (labels, labels) and `correlations` = Aᵀz (rows, labels), both
float32, and return one y a row.
"""

from collections.abc import Callable

import numpy as np
from sklearn.utils import gen_batches

from adios.common.compiling import jit
from baselines._solvers.threads import map_threads

CHUNK_ROWS = 128
MAX_ROUNDS = 200
MAX_SWEEPS = 200
# Optimality conditions are met to this share of the penalty.
TOLERANCE = 2e-3


def decode_lasso(gram: np.ndarray, correlations: np.ndarray, *, penalty: float) -> np.ndarray:
    """Minimise |Ay − z|² / 2 + penalty · Σy over y ≥ 0.

    This is scikit-learn's `Lasso(alpha=penalty / len(z), positive=True, fit_intercept=False)`.
    """
    return _decode(_lasso, gram, correlations, np.float32(penalty))


def decode_omp(gram: np.ndarray, correlations: np.ndarray, *, n_nonzero: int) -> np.ndarray:
    """Orthogonal matching pursuit of at most `n_nonzero` labels; A's columns have unit length."""
    return _decode(_omp, gram, correlations, min(int(n_nonzero), len(gram)))


def _decode(kernel: Callable, gram: np.ndarray, correlations: np.ndarray, setting: object) -> np.ndarray:
    labels = np.zeros(correlations.shape, dtype=np.float32)

    def decode_chunk(rows: slice) -> None:
        for row in range(rows.start, rows.stop):
            kernel(gram, correlations[row].copy(), setting, labels[row])

    list(map_threads(decode_chunk, gen_batches(len(labels), CHUNK_ROWS)))
    return labels


@jit(nogil=True, fastmath=True)
def _lasso(gram: np.ndarray, residual: np.ndarray, penalty: float, y: np.ndarray) -> None:
    """Descend on a working set: the labels in use and those that most want to enter.

    `residual` is kept at Aᵀ(z − Ay). Only its update, once a round, costs as much as there are labels.
    """
    working = np.empty(len(y), dtype=np.uint32)
    for _ in range(MAX_ROUNDS):
        worst = np.float32(0)
        for label in range(len(y)):
            slack = residual[label] - penalty
            worst = max(worst, abs(slack) if y[label] > 0 else slack)
        if worst <= TOLERANCE * penalty:
            return
        size = 0
        entry = penalty + np.float32(0.4) * worst
        for label in range(len(y)):
            if y[label] > 0 or residual[label] > entry:
                working[size] = label
                size += 1
        values = _descend(gram, residual, penalty, y, working[:size], np.float32(0.1) * worst)
        for i in range(size):
            label = working[i]
            change, y[label] = values[i] - y[label], values[i]
            if change != 0:
                for other in range(len(y)):
                    residual[other] -= change * gram[label, other]


@jit(nogil=True, fastmath=True)
def _descend(
    gram: np.ndarray,
    residual: np.ndarray,
    penalty: float,
    y: np.ndarray,
    working: np.ndarray,
    tol: np.float32,
) -> np.ndarray:
    """Coordinate descent on a compact copy of the problem. Returns the working labels' new values."""
    size = len(working)
    # Padding to whole vector registers spares the inner loop its slow remainder.
    padded = (size + 31) // 32 * 32
    block = np.zeros((size, padded), dtype=np.float32)
    slack = np.zeros(padded, dtype=np.float32)
    values = np.empty(size, dtype=np.float32)
    for i in range(size):
        values[i], slack[i] = y[working[i]], residual[working[i]] - penalty
        for j in range(size):
            block[i, j] = gram[working[i], working[j]]
    for _ in range(MAX_SWEEPS):
        largest = np.float32(0)
        for i in range(size):
            change = max(slack[i] / block[i, i], -values[i])
            if change != 0:
                values[i] += change
                largest = max(largest, abs(change))
                for j in range(padded):
                    slack[j] -= change * block[i, j]
        if largest <= tol:
            break
    return values


@jit(nogil=True, fastmath=True)
def _omp(gram: np.ndarray, residual: np.ndarray, n_nonzero: int, y: np.ndarray) -> None:
    """Batch OMP: `basis[t]` is Aᵀq for the t-th Gram–Schmidt vector q of the chosen columns."""
    basis = np.empty((n_nonzero, len(y)), dtype=np.float32)
    chosen = np.empty(n_nonzero, dtype=np.int64)
    coordinates = np.empty(n_nonzero, dtype=np.float32)
    size = 0
    while size < n_nonzero:
        best, highest = 0, np.float32(0)
        for label in range(len(y)):
            basis[size, label] = 0
            if abs(residual[label]) > highest:
                best, highest = label, abs(residual[label])
        for t in range(size):
            overlap = basis[t, best]
            for label in range(len(y)):
                basis[size, label] += overlap * basis[t, label]
        square = gram[best, best] - basis[size, best]
        if highest < 1e-6 or square < 1e-5:  # The code is explained, or the column adds no direction.
            break
        length = np.sqrt(square)
        coordinate = residual[best] / length
        for label in range(len(y)):
            basis[size, label] = (gram[best, label] - basis[size, label]) / length
            residual[label] -= coordinate * basis[size, label]
        chosen[size], coordinates[size] = best, coordinate
        size += 1
    for t in range(size - 1, -1, -1):
        for later in range(t + 1, size):
            coordinates[t] -= basis[t, chosen[later]] * y[chosen[later]]
        y[chosen[t]] = coordinates[t] / basis[t, chosen[t]]
