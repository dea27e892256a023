"""One linear SVM for each label, by dual coordinate descent (Hsieh and others, 2008).

The labels of a block share each visit to a row, so the inner loops are vector instructions. The passes that
are needed grow with C and the rows' squared length, but hardly with the number of rows.
"""

import logging

import numpy as np
from sklearn.utils import gen_batches

from adios.base import Labels, Matrix
from adios.common.arrays import label_counts
from adios.common.compiling import jit
from baselines._solvers.convergence import warn_of_unfinished
from baselines._solvers.threads import map_threads

logger = logging.getLogger(__name__)

BLOCK_LABELS = 128


def fit_squared_hinge(
    X: Matrix, Y: Labels, *, C: float, tol: float, max_iter: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Minimise each label's summed squared hinge plus (|w|² + intercept²) / 2C, as `LinearSVC` does.

    Returns weights (features, labels), and each label's intercept and passes over the rows. A label is done
    when its duality gap, as a pass meets it, is under the share `tol` of its objective.
    """
    (n_rows, n_features), n_labels = X.shape, Y.shape[1]
    rows, ridge = _rows(X), np.float32(0.5 / C)
    weights = np.zeros((n_features + 1, n_labels), dtype=np.float32)  # The last row holds the intercepts.
    n_iter = np.zeros(n_labels, dtype=int)

    def solve(labels: np.ndarray) -> None:
        signs = 2 * Y[:, labels].astype(np.int8).toarray() - 1
        duals = np.zeros(signs.shape, dtype=np.float32)
        found = np.zeros((n_features + 1, len(labels)), dtype=np.float32)
        random = np.random.default_rng(0)
        going = np.ones(len(labels), dtype=bool)
        for _ in range(max_iter):
            gaps = _sweep(rows, random.permutation(n_rows), signs, ridge, duals, found)
            n_iter[labels] += going
            going &= gaps > tol * duals.sum(axis=0) / 2  # At the optimum, half of that sum is the objective.
            if not going.any():
                break
        weights[:, labels] = found

    # Labels of like frequency finish at about the same time, and ignore many of the same rows.
    by_frequency = np.argsort(-label_counts(Y), kind="stable")
    blocks = [by_frequency[block] for block in gen_batches(n_labels, BLOCK_LABELS)]
    for done, _ in enumerate(map_threads(solve, blocks), start=1):
        logger.info("Squared hinge: %d of %d blocks of labels", done, len(blocks))
    warn_of_unfinished(n_iter, max_iter)
    return weights[:-1], weights[-1], n_iter


def _rows(X: Matrix) -> tuple[np.ndarray, ...]:
    """Where each row starts among the values and among the columns, then both. Dense rows share columns."""
    if isinstance(X, np.ndarray):
        starts = np.arange(len(X) + 1, dtype=np.int64) * X.shape[1]
        return starts, np.zeros_like(starts), X.ravel(), np.arange(X.shape[1], dtype=np.uint32)
    starts = X.indptr.astype(np.int64)
    return starts, starts, X.data, X.indices.astype(np.uint32)


@jit(nogil=True, fastmath=True, error_model="numpy")
def _sweep(
    rows: tuple, order: np.ndarray, signs: np.ndarray, ridge: float, duals: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Make each row's dual variables optimal in turn. Returns each label's duality gap."""
    starts, column_starts, all_values, all_columns = rows
    width, last = weights.shape[1], len(weights) - 1
    gaps, margins, steps = np.zeros(width), np.empty(width, np.float32), np.empty(width, np.float32)
    for row in order:
        values, columns = all_values[starts[row] : starts[row + 1]], all_columns[column_starts[row] :]
        curvature = np.float32(1) + ridge
        for label in range(width):
            margins[label] = weights[last, label]
        for entry in range(len(values)):
            column, value = columns[entry], values[entry]
            curvature += value * value
            for label in range(width):
                margins[label] += value * weights[column, label]

        n_moved = 0
        for label in range(width):
            sign, dual = np.float32(signs[row, label]), duals[row, label]
            slope = np.float32(1) - sign * margins[label] - ridge * dual
            step = max(slope / curvature, -dual)
            excess = max(slope, -ridge * dual)  # The dual's distance from the value that the margin asks for.
            gaps[label] += excess * (slope - excess / np.float32(2)) / ridge
            duals[row, label] = dual + step
            steps[label] = sign * step
            weights[last, label] += sign * step
            n_moved += step != 0

        for entry in range(len(values) if n_moved else 0):
            column, value = columns[entry], values[entry]
            for label in range(width):
                weights[column, label] += value * steps[label]
    return gaps
