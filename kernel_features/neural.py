"""Stage A by a neural network: the poster's part II."""

import logging
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin
from sklearn.utils import Tags, check_array, check_random_state, gen_batches

from adios.common.compiling import jit
from adios.common.products import times_dense
from adios.common.settings import require_count, require_positive
from kernel_features.base import BinaryEstimator, Matrix, encode_labels, spread
from kernel_features.measure import alignment
from kernel_features.pairs import all_pairs

logger = logging.getLogger(__name__)
Array = NDArray[np.float32]

BATCH_SIZE = 64  # Rows a step. Their two halves give 1,024 pairs.


class NeuralKernel(TransformerMixin, BinaryEstimator):
    """A network on a pair of rows, fitted by stochastic gradient descent (Adagrad) to (K − y·y′)².

    Its first layer is ReLU(W x + W x′ + b), so K is symmetric and W x is computed once a row. `hidden` gives
    the layers' widths, as in `(100, 10)`, `"100-10"` or `5`. The output is linear, and K need not be positive
    semi-definite. `dropout` is the share of inputs hidden in training. Unlabelled rows are not used.
    By default `n_epochs` is 3, or as many as it takes a small set to show the network 50,000 rows.
    """

    def __init__(
        self,
        *,
        hidden: Sequence[int] | int | str = (20, 20),
        n_epochs: int | None = None,
        learning_rate: float = 0.04,
        dropout: float = 0.25,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.hidden = hidden
        self.n_epochs = n_epochs
        self.learning_rate = learning_rate
        self.dropout = dropout
        self.random_state = random_state

    def _fit(self, X: Matrix, y: NDArray[np.int64], X_unlabelled: Matrix) -> None:
        widths = _widths(self.hidden)
        if self.n_epochs is not None:
            require_count(n_epochs=self.n_epochs)
        require_positive(learning_rate=self.learning_rate)
        if not 0 <= self.dropout < 1:
            raise ValueError(f"dropout must be at least 0 and below 1, not {self.dropout!r}.")
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))

        # Only features seen in training get weights. Each is divided by its largest size.
        sizes = np.zeros(X.shape[1], np.float32)
        np.maximum.at(sizes, X.indices, np.abs(X.data))
        self.features_ = np.flatnonzero(sizes)
        if not len(self.features_):
            raise ValueError("X holds only zeros, so no kernel can be learned.")
        self.sizes_ = sizes[self.features_]
        X = self._inputs(X)
        row_norm = np.sqrt(X.data @ X.data / X.shape[0])

        self.first_layer_ = rng.standard_normal((X.shape[1], widths[0]), np.float32)
        self.first_layer_ *= 0.1 / row_norm
        self.weights_ = [
            rng.standard_normal((after, before), np.float32) * (2 / before) ** 0.5
            for before, after in pairwise([*widths, 1])
        ]
        self.biases_ = [np.zeros((width, 1), np.float32) for width in [*widths, 1]]
        # A sparse feature is updated rarely, so the first layer takes longer steps.
        self._descend(X, (2 * y - 1).astype(np.float32), rng, float(5 * self.learning_rate / row_norm))
        self.biases_[0] -= 2 * (X.mean(axis=0) @ self.first_layer_)[:, None]

    def _descend(self, X: Matrix, signs: Array, rng: np.random.Generator, first_rate: float) -> None:
        parameters = self.weights_ + self.biases_
        squares = [np.full_like(parameter, 1e-8) for parameter in parameters]
        # Adagrad's first steps move every weight equally far, which would kill the units above a wide layer.
        rates = [self.learning_rate * min(1, 10 / weights.shape[1]) for weights in self.weights_]
        rates += [self.learning_rate / 10] * len(self.biases_)
        first_squares = np.full(X.shape[1], 1e-10, np.float32)
        n_epochs = self.n_epochs or max(3, 50_000 // max(X.shape[0], BATCH_SIZE))
        for epoch in range(n_epochs):
            order = rng.permutation(X.shape[0])
            shuffled, losses = X[order], []
            shuffled.data *= (rng.random(shuffled.nnz, np.float32) >= self.dropout) / np.float32(
                1 - self.dropout
            )
            shuffled.eliminate_zeros()
            for batch in gen_batches(len(order), BATCH_SIZE, min_batch_size=2):
                rows = shuffled[batch]
                # Uncentred, W x drifts to one side of the ReLU, where K cannot depend on both rows at once.
                embedded = times_dense(rows, self.first_layer_)
                loss, of_rows, gradients = self._gradients(
                    embedded - embedded.mean(axis=0), signs[order[batch]]
                )
                of_rows -= of_rows.mean(axis=0)
                _adagrad_rows(
                    self.first_layer_,
                    first_squares,
                    rows.indptr,
                    rows.indices,
                    rows.data,
                    of_rows,
                    first_rate,
                )
                for parameter, rate, square, gradient in zip(
                    parameters, rates, squares, gradients, strict=True
                ):
                    square += gradient**2
                    parameter -= rate * gradient / np.sqrt(square)
                losses.append(loss)
            if not np.isfinite(losses).all():
                raise ValueError(f"Training diverged at a learning_rate of {self.learning_rate}; lower it.")
            logger.info("Neural kernel: epoch %d of %d, loss %.4f", epoch + 1, n_epochs, np.mean(losses))

    def _gradients(self, embedded: Array, signs: Array) -> tuple[float, Array, list[Array]]:
        """The mean loss over pairs from a batch's two halves; its gradients by W x and by the parameters."""
        half = len(signs) // 2
        *hidden, output = self._forward(embedded[:half].T, embedded[half:].T)
        error = output - np.outer(signs[:half], signs[half:]).ravel()
        delta = 2 * error / error.size
        of_weights, of_biases = [], [delta.sum(axis=1, keepdims=True)]
        for weights, below in zip(self.weights_[::-1], hidden[::-1], strict=True):
            of_weights.append(delta @ below.T)
            delta = weights.T @ delta
            delta *= below > 0
            of_biases.append(delta.sum(axis=1, keepdims=True))
        by_pair = delta.reshape(len(delta), half, -1)
        of_rows = np.hstack([by_pair.sum(axis=2), by_pair.sum(axis=1)]).T.copy()
        return float(np.mean(error**2)), of_rows, of_weights[::-1] + of_biases[::-1]

    def _forward(self, left: Array, right: Array) -> list[Array]:
        """Every layer's output (width, pairs) on all pairs of two sets of embedded rows (width, rows)."""
        outputs = [_pair_layer(np.ascontiguousarray(left + self.biases_[0]), np.ascontiguousarray(right))]
        for weights, bias in zip(self.weights_, self.biases_[1:], strict=True):
            layer = weights @ outputs[-1]
            _add_bias(layer, bias, np.float32(-np.inf if bias is self.biases_[-1] else 0))
            outputs.append(layer)
        return outputs

    def _inputs(self, X: Matrix) -> Matrix:
        seen = X[:, self.features_]
        seen.data /= self.sizes_[seen.indices]
        return seen

    def transform(self, X: ArrayLike) -> Array:
        """W x (rows, first width): all that the kernel uses of a row. It is not a Φ."""
        return times_dense(self._inputs(self._check(X)), self.first_layer_)

    def kernel(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """K, of shape (rows of X, rows of Y). `Y` defaults to `X`."""
        left = self.transform(X)
        return self.between(left, left if Y is None else self.transform(Y))

    def between(self, left: Array, right: Array) -> Array:
        """K from the output of `transform`, which then need not be computed again."""
        left, right = (check_array(rows, dtype=np.float32, order="C") for rows in (left, right))
        if not left.shape[1] == right.shape[1] == self.first_layer_.shape[1]:
            raise ValueError(f"Both sets of rows must have {self.first_layer_.shape[1]} columns.")
        return all_pairs(left, right, self.weights_, self.biases_)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The alignment over pairs of distinct rows, from at most 2,000 rows, spread evenly by class."""
        rows = self._check(X)
        labels = encode_labels(y, n_rows=rows.shape[0])[1]
        sample = np.argsort(labels, kind="stable")[spread(len(labels), 2000)]
        return alignment(self.kernel(rows[sample]), labels[sample], diagonal=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _widths(hidden: Sequence[int] | int | str) -> list[int]:
    widths: list = list(hidden) if isinstance(hidden, Sequence) else [hidden]
    if isinstance(hidden, str):
        widths = [int(width) if width.isdecimal() else width for width in hidden.split("-")]
    for width in widths or [hidden]:
        require_count(hidden=width)
    return widths


@jit()
def _pair_layer(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """ReLU(left + right) for every pair of columns."""
    width, n, m = len(left), left.shape[1], right.shape[1]
    layer = np.empty((width, n, m), left.dtype)
    for unit in range(width):
        for i in range(n):
            value = left[unit, i]
            for j in range(m):
                layer[unit, i, j] = max(value + right[unit, j], np.float32(0))
    return layer.reshape(width, n * m)


@jit()
def _add_bias(layer: np.ndarray, bias: np.ndarray, floor: np.float32) -> None:
    """In place. A floor of 0 is a ReLU."""
    for unit in range(len(layer)):
        value = bias[unit, 0]
        for pair in range(layer.shape[1]):
            layer[unit, pair] = max(layer[unit, pair] + value, floor)


@jit()
def _adagrad_rows(
    weights: np.ndarray,
    squares: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    of_rows: np.ndarray,
    rate: float,
) -> None:
    """Update the weights of the features in some sparse rows, with one Adagrad accumulator a feature."""
    for row in range(len(of_rows)):
        square = 0.0
        for gradient in of_rows[row]:
            square += gradient**2 / of_rows.shape[1]
        for entry in range(indptr[row], indptr[row + 1]):
            feature, value = indices[entry], values[entry]
            squares[feature] += square * value**2
            step = np.float32(rate * value / np.sqrt(squares[feature]))
            for unit in range(of_rows.shape[1]):
                weights[feature, unit] -= step * of_rows[row, unit]
