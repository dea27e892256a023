"""One linear model for each label, by dual coordinate ascent (Hsieh and others, 2008).

The labels of a block share each visit to a row, so the inner loops are vector instructions. The passes that
are needed grow with C and the rows' squared length, but hardly with the number of rows or features.
"""

import logging
import math

import numpy as np
from scipy.special import logit

from adios.base import Labels, Matrix
from adios.common.arrays import label_counts
from adios.common.compiling import jit
from baselines._solvers.convergence import warn_of_unfinished
from baselines._solvers.threads import map_threads

logger = logging.getLogger(__name__)

BLOCK_LABELS = 128
LANES = 32  # The compiled loops are quickest on a multiple of this many labels.
HALF, ONE = np.float32(0.5), np.float32(1)  # Python's own numbers would turn the loops to float64.


def fit_dual(
    X: Matrix, Y: Labels, *, logistic: bool, C: float, tol: float, max_iter: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Minimise each label's summed loss plus |w|² / 2C.

    The loss is the log loss, as in `LogisticRegression`, or else the squared hinge, as in `LinearSVC`, which
    penalises the intercept too. Returns weights (features, labels), and each label's intercept and passes
    over the rows. A label is done when its duality gap, as a pass meets it, is under the share `tol` of its
    objective.
    """
    (n_rows, n_features), n_labels = X.shape, Y.shape[1]
    rows, counts = _rows(X), label_counts(Y)
    weights = np.zeros((n_features + 1, n_labels), dtype=np.float32)  # The last row holds the intercepts.
    n_iter = np.zeros(n_labels, dtype=int)
    # Labels of like frequency finish at about the same time, and ignore many of the same rows.
    by_frequency = np.argsort(-counts, kind="stable")
    # The intercept is the weight of a constant feature, of which this is the square for each label.
    constants = np.ones(n_labels, dtype=np.float32)
    if logistic:
        # A constant label has no optimum and keeps its smoothed frequency.
        weights[-1] = logit((counts + 0.5) / (n_rows + 1))
        rarer = np.minimum(counts, n_rows - counts)
        by_frequency = by_frequency[rarer[by_frequency] > 0]
        # Any value gives the same optimum. A large one ties all rows together, which doubles the passes, and
        # a small one holds the intercept back unless many rows pull at it.
        constants[:] = 0.1 + 3 / (C * np.maximum(rarer, 1))

    def solve(labels: np.ndarray) -> None:
        signs = 2 * Y[:, labels].astype(np.int8).toarray() - 1
        duals = np.zeros(signs.shape, dtype=np.float32)
        found = weights.take(labels, axis=1)
        centres = found[-1].copy()
        random = np.random.default_rng(0)
        going = np.ones(len(labels), dtype=bool)
        for _ in range(max_iter):
            if logistic:
                # A pass penalises the intercept's distance from a centre. The centre follows the intercept,
                # which is therefore free in the end: the method of multipliers.
                centres, found[-1] = found[-1].copy(), 2 * found[-1] - centres
            order = random.permutation(n_rows)
            gaps = _sweep(rows, order, signs, constants[labels], logistic, np.float32(C), duals, found)
            if logistic:
                gaps += (found[-1] - centres) ** 2 / (2 * constants[labels])
            n_iter[labels] += going
            # At the optimum, half of that sum is the squared hinge's objective, and less than the log loss's.
            going &= gaps > tol * duals.sum(axis=0) / 2
            width = LANES * math.ceil(np.count_nonzero(going) / LANES)
            if width == 0:
                break
            if width < len(labels):  # Finished labels leave the block.
                weights[:, labels] = found
                kept = np.argsort(~going, kind="stable")[:width]
                labels, signs, duals, found, centres, going = (
                    array.take(kept, axis=-1) for array in (labels, signs, duals, found, centres, going)
                )
        weights[:, labels] = found

    blocks = [
        by_frequency[start : start + BLOCK_LABELS] for start in range(0, len(by_frequency), BLOCK_LABELS)
    ]
    for done, _ in enumerate(map_threads(solve, blocks), start=1):
        logger.info("Linear models: %d of %d blocks of labels", done, len(blocks))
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
    rows: tuple,
    order: np.ndarray,
    signs: np.ndarray,
    constants: np.ndarray,
    logistic: bool,
    C: float,
    duals: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Improve each row's dual variables in turn. Returns each label's duality gap.

    The weights are the sum over the rows of dual × sign × row.
    """
    starts, column_starts, all_values, all_columns = rows
    width, last = weights.shape[1], len(weights) - 1
    gaps, margins, steps = np.zeros(width), np.empty(width, np.float32), np.empty(width, np.float32)
    squares = np.empty(width, np.float32)
    for row in order:
        values, columns = all_values[starts[row] : starts[row + 1]], all_columns[column_starts[row] :]
        square = np.float32(0)  # The row's squared length.
        for label in range(width):
            margins[label] = weights[last, label]
        for entry in range(len(values)):
            column, value = columns[entry], values[entry]
            square += value * value
            for label in range(width):
                margins[label] += value * weights[column, label]

        for label in range(width):
            margins[label] *= signs[row, label]
            squares[label] = square + constants[label]
        if logistic:
            _logistic_steps(margins, duals[row], squares, C, steps, gaps)
        else:
            _hinge_steps(margins, duals[row], squares, C, steps, gaps)
        n_moved = 0
        for label in range(width):
            duals[row, label] += steps[label]
            steps[label] *= signs[row, label]
            weights[last, label] += constants[label] * steps[label]
            n_moved += steps[label] != 0

        for entry in range(len(values) if n_moved else 0):
            column, value = columns[entry], values[entry]
            for label in range(width):
                weights[column, label] += value * steps[label]
    return gaps


@jit(nogil=True, fastmath=True, error_model="numpy")
def _hinge_steps(
    margins: np.ndarray, duals: np.ndarray, squares: np.ndarray, C: float, steps: np.ndarray, gaps: np.ndarray
) -> None:
    """The steps that make one row's duals optimal."""
    ridge = HALF / C
    for label in range(len(duals)):
        dual = duals[label]
        slope = ONE - margins[label] - ridge * dual
        steps[label] = max(slope / (squares[label] + ridge), -dual)
        excess = max(slope, -ridge * dual)  # The dual's distance from the value that the margin asks for.
        gaps[label] += excess * (slope - excess * HALF) / ridge


@jit(nogil=True, fastmath=True, error_model="numpy")
def _logistic_steps(
    margins: np.ndarray, duals: np.ndarray, squares: np.ndarray, C: float, steps: np.ndarray, gaps: np.ndarray
) -> None:
    """An optimal dual is C times the chance of an error. Each takes a step of Newton's towards that."""
    for label in range(len(duals)):
        # The bounds keep float32 clear of denormals and of overflow.
        steps[label] = np.exp(min(max(margins[label], np.float32(-30)), np.float32(30)))
    for label in range(len(duals)):
        chance, share = ONE / (ONE + steps[label]), duals[label] / C
        # The greatest curvature on the way, so that no step goes too far.
        middle = min(max(HALF, min(chance, share)), max(chance, share))
        curvature = max(middle * (ONE - middle), np.float32(1e-13))
        steps[label] = C * (chance - share) / (ONE + C * squares[label] * curvature)
        gaps[label] += HALF * C * (chance - share) * (chance - share) / curvature
