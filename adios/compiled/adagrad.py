"""Adagrad for a layer that reads sparse rows: a step visits only the weights of its batch's features.

The penalty would still move the weights of the absent features. Those steps are made up for when a feature
next appears, while its weights are in the cache anyway.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from adios.compiled import kernel

EPSILON = 1e-10  # PyTorch's
MOST_STRIDES = 8  # So many missed steps are replayed exactly. More are covered in this many longer strides.


class SparseLink:
    """Changes `weights` (features, width) in place. `decay` times a weight is its penalty's gradient."""

    def __init__(self, weights: NDArray[np.float32], rate: float, decay: float) -> None:
        self.state = weights, np.zeros(weights.shape, np.float32), np.float32(rate), np.float32(decay)
        self.missed, self.is_penalised = np.zeros(len(weights), np.int64), decay > 0

    def add_product(self, x: sparse.csc_array, sums: Tensor) -> None:
        """`sums += x @ weights`, with those weights made current."""
        _add_product(*self.state, self.missed, *_parts(x), sums.numpy())

    def step(self, x: sparse.csc_array, gradient: Tensor) -> None:
        """Follows `add_product`, with the gradient of its `sums`."""
        _step(*self.state, *_parts(x), gradient.numpy())
        if self.is_penalised:
            self.missed += np.diff(x.indptr) == 0

    def settle(self) -> None:
        """Make every weight current."""
        _settle(*self.state, self.missed)


def _parts(x: sparse.csc_array) -> tuple[NDArray, NDArray, NDArray]:
    return x.indptr.astype(np.int64), x.indices.astype(np.int64), x.data


@kernel
def adagrad(
    weights: NDArray, squares: NDArray, gradient: NDArray, rate: np.float32, decay: np.float32
) -> None:
    """One step, on vectors."""
    for unit in range(len(weights)):
        slope = gradient[unit] + decay * weights[unit]
        squares[unit] += slope * slope
        weights[unit] -= rate * slope / (np.sqrt(squares[unit]) + np.float32(EPSILON))


@kernel
def _catch_up(weights: NDArray, squares: NDArray, rate: np.float32, decay: np.float32, missed: int) -> None:
    """The steps in which the penalty's gradient was the only one."""
    n_strides = min(missed, MOST_STRIDES)
    length = np.float32(missed / max(n_strides, 1))
    # A stride of several steps would overshoot zero without this. Under the root, it spares a division.
    damping = np.float32(((length - 1) * rate * decay) ** 2 + EPSILON**2)
    for _ in range(n_strides):
        for unit in range(len(weights)):
            slope = decay * weights[unit]
            squares[unit] += length * slope * slope
            weights[unit] -= length * rate * slope / np.sqrt(squares[unit] + damping)


@kernel
def _settle(weights: NDArray, squares: NDArray, rate: np.float32, decay: np.float32, missed: NDArray) -> None:
    for feature in range(len(weights)):
        _catch_up(weights[feature], squares[feature], rate, decay, missed[feature])
        missed[feature] = 0


@kernel
def _add_product(
    weights: NDArray,
    squares: NDArray,
    rate: np.float32,
    decay: np.float32,
    missed: NDArray,
    starts: NDArray,
    rows: NDArray,
    values: NDArray,
    sums: NDArray,
) -> None:
    for feature in range(len(weights)):
        if starts[feature] < starts[feature + 1]:
            _catch_up(weights[feature], squares[feature], rate, decay, missed[feature])
            missed[feature] = 0
            for place in range(starts[feature], starts[feature + 1]):
                _add_multiple(sums[rows[place]], values[place], weights[feature])


@kernel
def _step(
    weights: NDArray,
    squares: NDArray,
    rate: np.float32,
    decay: np.float32,
    starts: NDArray,
    rows: NDArray,
    values: NDArray,
    gradient: NDArray,
) -> None:
    slopes = np.empty(weights.shape[1], np.float32)
    for feature in range(len(weights) - 1, -1, -1):  # the product's last are still in the cache
        if starts[feature] < starts[feature + 1]:
            slopes[:] = 0
            for place in range(starts[feature], starts[feature + 1]):
                _add_multiple(slopes, values[place], gradient[rows[place]])
            adagrad(weights[feature], squares[feature], slopes, rate, decay)


@kernel
def _add_multiple(total: NDArray, factor: float, vector: NDArray) -> None:
    for unit in range(len(total)):
        total[unit] += factor * vector[unit]
