"""The feature scaling that the linear, tree and neighbour baselines share."""

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from adios.base import Matrix
from adios.common.soundness import require_array, require_type

CHUNK_ROWS = 4096
# Among a few measurements, a row's length tells a large reading from a small one. Among many words, it
# mostly tells how long the text is.
MANY_COLUMNS = 50


class Scaling:
    """Make columns comparable, then give each row unit length if there are many.

    Mostly non-zero features are standardised and come out as an array. The others are divided by their
    largest magnitude, which leaves binary ones as they are, and come out as CSR. Columns that are weighted
    already, as by TF-IDF, keep their weights. The values decide, never their container, so dense and sparse
    copies of the same data give the same model.

    `unit_rows` is True, False, or "auto" for True from 50 columns on. Without it, rows keep their relative
    lengths and have unit length on average.
    """

    def __init__(self, X: Matrix, *, unit_rows: bool | str = "auto") -> None:
        if unit_rows not in (True, False, "auto"):
            raise ValueError(f"unit_rows must be True, False or 'auto', not {unit_rows!r}.")
        n_rows, n_features = X.shape
        n_nonzero = np.count_nonzero(X.data if sparse.issparse(X) else X)
        self.dense = n_nonzero > n_rows * n_features / 2
        self.unit_rows = n_features >= MANY_COLUMNS if unit_rows == "auto" else bool(unit_rows)
        if self.dense:
            chunks = list(gen_batches(n_rows, CHUNK_ROWS))
            self.centre = sum(_to_array(X[rows]).sum(axis=0) for rows in chunks) / n_rows
            squares = sum(np.square(_to_array(X[rows]) - self.centre).sum(axis=0) for rows in chunks)
            spread = np.sqrt(squares / n_rows)
            self.factor = _reciprocal(spread) / np.sqrt(np.count_nonzero(spread) or 1)
        else:
            X = sparse.csr_array(X)
            largest = np.zeros(n_features, dtype=X.dtype)
            np.maximum.at(largest, X.indices, np.abs(X.data))
            if _is_weighted(X):
                largest[largest > 0] = largest[largest > 0].clip(min=1)
            self.factor = _reciprocal(largest.astype(np.float64))
            mean_square = np.square(X.data * self.factor[X.indices]).sum() / n_rows
            self.factor /= np.sqrt(mean_square) or 1.0

    def __call__(self, X: Matrix) -> Matrix:
        """Return a scaled float32 copy of X."""
        return self._scale_dense(X) if self.dense else self._scale_sparse(X)

    def _scale_dense(self, X: Matrix) -> Matrix:
        scaled = np.empty(X.shape, dtype=np.float32)
        for rows in gen_batches(X.shape[0], CHUNK_ROWS):
            chunk = (_to_array(X[rows]) - self.centre) * self.factor
            if self.unit_rows:
                chunk *= _reciprocal(np.linalg.norm(chunk, axis=1, keepdims=True))
            scaled[rows] = chunk
        return scaled

    def _scale_sparse(self, X: Matrix) -> Matrix:
        X = sparse.csr_array(X, dtype=np.float64, copy=True)
        X.sum_duplicates()
        X.data *= self.factor[X.indices]
        X.eliminate_zeros()
        if self.unit_rows:
            X.data *= np.repeat(_reciprocal(np.sqrt(X.power(2).sum(axis=1))), np.diff(X.indptr))
        return X.astype(np.float32)


def require_scaling(scaling: Scaling, n_features: int) -> None:
    """Check one that was loaded."""
    require_type(scaling, Scaling)
    require_array(scaling.factor, (n_features,))
    if scaling.dense:
        require_array(scaling.centre, (n_features,))


def with_column(X: Matrix, column: np.ndarray) -> Matrix:
    if isinstance(X, np.ndarray):
        return np.hstack([X, column[:, None]], dtype=X.dtype)
    return sparse.hstack([X, sparse.csr_array(column[:, None])], format="csr", dtype=X.dtype)


def _is_weighted(X: sparse.csr_array) -> bool:
    """Whether the fractions of most rows make up one vector of unit length, or several side by side."""
    squares = np.square(X.data, out=np.zeros_like(X.data), where=np.abs(X.data) < 1)
    totals = sparse.csr_array((squares, X.indices, X.indptr), X.shape).sum(axis=1)
    totals = totals[totals > 0]
    return np.isclose(totals, totals.round().clip(min=1), rtol=1e-4).sum() > len(totals) / 2


def _to_array(X: Matrix) -> np.ndarray:
    return np.asarray(X if isinstance(X, np.ndarray) else X.toarray(), dtype=np.float64, order="C")


def _reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / values, and 0 for 0: a constant column or an empty row carries nothing."""
    return np.divide(1.0, values, out=np.zeros_like(values), where=values > 0)
