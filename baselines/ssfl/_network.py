"""A network on sparse rows: one hidden layer of rectified units, and a logistic output.

A step reads and writes the weights of one row's columns only, so its cost does not grow with the width.
"""

import logging
from dataclasses import dataclass

import numpy as np
from sklearn.utils import gen_batches

from adios.common.compiling import jit
from adios.common.products import times_dense
from adios.common.settings import require_count
from kernel_features.base import Matrix

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Network:
    scale: np.ndarray  # (features,): brings each column into [−1, 1]; 0 for one that training never saw.
    slot: np.ndarray  # (features,): each column's row of `hidden`.
    hidden: np.ndarray  # (columns in use + 1, units). The last row is the bias.
    output: np.ndarray  # (units + 1,). The last entry is the bias.

    def __call__(self, X: Matrix) -> np.ndarray:
        """The log-odds of each row."""
        return np.concatenate([self._log_odds(X[rows]) for rows in gen_batches(X.shape[0], 10_000)])

    def _log_odds(self, X: Matrix) -> np.ndarray:
        inputs = Matrix(
            (X.data * self.scale[X.indices], self.slot[X.indices], X.indptr), (X.shape[0], len(self.hidden))
        )
        units = np.maximum(times_dense(inputs, self.hidden) + self.hidden[-1], 0).astype(np.float64)
        return units @ self.output[:-1] + self.output[-1]


def fit_network(
    X: Matrix,
    targets: np.ndarray,
    *,
    n_hidden: int,
    n_epochs: int,
    learning_rate: float,
    dropout: float,
    random: np.random.RandomState,
) -> Network:
    """Minimise the cross-entropy with `targets`, which lie in [0, 1], by Adagrad with input dropout."""
    require_count(n_hidden=n_hidden)
    require_count(n_epochs=n_epochs)
    if not learning_rate > 0:
        raise ValueError(f"learning_rate must be positive, not {learning_rate!r}.")
    if not 0 <= dropout < 1:
        raise ValueError(f"dropout must be at least 0 and below 1, not {dropout!r}.")
    largest = np.zeros(X.shape[1], dtype=np.float32)
    np.maximum.at(largest, X.indices, np.abs(X.data))
    used = largest > 1e-30
    scale = np.divide(1, largest, out=np.zeros_like(largest), where=used)
    slot = (used.cumsum() - 1).clip(0).astype(np.int32)

    generator = np.random.default_rng(random.randint(2**31))
    hidden = generator.standard_normal((used.sum() + 1, n_hidden), dtype=np.float32)
    hidden *= 0.1 / max(X.nnz / X.shape[0], 1) ** 0.5
    output = generator.standard_normal(n_hidden + 1, dtype=np.float32) / np.float32(np.sqrt(n_hidden))
    squares = np.full(len(hidden), 1e-6, np.float32), np.full(len(output), 1e-6, np.float32)
    for epoch in range(1, n_epochs + 1):
        order = generator.permutation(X.shape[0])
        for rows in gen_batches(len(order), 10_000):
            batch = X[order[rows]]
            batch.data *= scale[batch.indices] / np.float32(1 - dropout)
            batch.data *= generator.random(batch.nnz, dtype=np.float32) >= dropout
            batch.eliminate_zeros()
            inputs = batch.indptr.astype(np.int64), slot[batch.indices], batch.data
            wanted = targets[order[rows]].astype(np.float32)
            descend(*inputs, wanted, hidden, output, *squares, np.float32(learning_rate))
        logger.info("network: epoch %d of %d", epoch, n_epochs)
    return Network(scale, slot, hidden, output)


@jit(fastmath=True, error_model="numpy")
def descend(
    indptr: np.ndarray,
    slots: np.ndarray,
    values: np.ndarray,
    targets: np.ndarray,
    hidden: np.ndarray,
    output: np.ndarray,
    hidden_squares: np.ndarray,
    output_squares: np.ndarray,
    rate: np.float32,
) -> None:
    """One Adagrad step for each row, in place. The weights of one column share a sum of squares."""
    bias, n_units = hidden.shape[0] - 1, hidden.shape[1]
    units, slopes = np.empty(n_units + 1, np.float32), np.empty(n_units, np.float32)
    units[n_units] = 1
    for row in range(len(targets)):
        start, stop = indptr[row], indptr[row + 1]
        for unit in range(n_units):
            units[unit] = hidden[bias, unit]
        for entry in range(start, stop):
            weights, value = hidden[slots[entry]], values[entry]
            for unit in range(n_units):
                units[unit] += value * weights[unit]
        log_odds = 0.0
        for unit in range(n_units + 1):
            units[unit] = max(units[unit], 0)
            log_odds += units[unit] * output[unit]
        error = 1 / (1 + np.exp(-min(max(log_odds, -20.0), 20.0))) - targets[row]

        mean_square = 0.0
        for unit in range(n_units):
            slopes[unit] = error * output[unit] * (units[unit] > 0)
            mean_square += slopes[unit] ** 2 / n_units
        for unit in range(n_units + 1):
            output_squares[unit] += (error * units[unit]) ** 2
            output[unit] -= rate * error * units[unit] / np.sqrt(output_squares[unit])
        for entry in range(start, stop + 1):
            slot, value = (slots[entry], values[entry]) if entry < stop else (bias, np.float32(1))
            hidden_squares[slot] += value * value * mean_square
            weights, step = hidden[slot], rate * value / np.sqrt(hidden_squares[slot])
            for unit in range(n_units):
                weights[unit] -= step * slopes[unit]
