"""One L2 logistic regression for each label, solved a block of labels at a time."""

import logging

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn.utils import gen_batches

from adios.base import Labels, Matrix
from adios.common.compiling import jit
from adios.common.products import add_product, add_transposed_product
from adios.common.settings import require_count, require_positive
from baselines._solvers.convergence import warn_of_unfinished
from baselines._solvers.lbfgs import minimise
from baselines._solvers.threads import map_threads

logger = logging.getLogger(__name__)

# A chunk of rows by a block of labels fits the processor's cache.
CHUNK_ROWS = 512
BLOCK_LABELS = 128
# The optimiser keeps some twenty copies of a block's weights, so very wide data gets narrower blocks.
BLOCK_WEIGHTS = 2**23
MAX_ROTATED_FEATURES = 2048
# Logarithms are the largest cost, so rows share one. Eight factors of e^80 still fit a float64.
ROWS_A_LOGARITHM = 8


def fit_logistic(
    X: Matrix, Y: Labels, *, C: float, tol: float, max_iter: int, chained: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Minimise each label's summed log loss plus |w|² / 2C, as scikit-learn does.

    Returns weights (inputs, labels), and each label's intercept and iterations. The inputs are the features;
    if `chained`, they are followed by the labels, of which each model sees only those before its own.
    """
    require_positive(C=C, tol=tol)
    require_count(max_iter=max_iter)
    n_rows, n_labels = Y.shape
    Y = sparse.csr_array(Y, dtype=np.float32)
    inputs = [_Input(X), _Input(Y)] if chained else [_Input(X)]
    n_inputs = sum(part.matrix.shape[1] for part in inputs)
    counts = np.bincount(Y.indices, minlength=n_labels)
    weights = np.zeros((n_inputs, n_labels), dtype=np.float32)
    intercepts = logit((counts + 0.5) / (n_rows + 1)).astype(np.float32)
    n_iter = np.zeros(n_labels, dtype=int)

    # A constant label has no optimum and keeps its smoothed frequency. The others are grouped by
    # frequency, so that the labels of a block finish at about the same time.
    varying = np.flatnonzero((counts > 0) & (counts < n_rows))
    varying = varying[np.argsort(-counts[varying], kind="stable")]
    width = int(np.clip(BLOCK_WEIGHTS // n_inputs, 1, BLOCK_LABELS))
    blocks = [varying[start : start + width] for start in range(0, len(varying), width)]

    def solve(labels: np.ndarray) -> None:
        block, visible = Y[:, labels], np.arange(n_inputs)[:, None] < X.shape[1] + labels

        def loss_of(columns: np.ndarray) -> _Loss:
            return _Loss(inputs, block[:, columns], visible.take(columns, axis=1), C)

        start = np.zeros((n_inputs + 1, len(labels)), dtype=np.float32)
        solution, n_iter[labels] = minimise(loss_of, start, tol=tol, max_iter=max_iter)
        weights[:, labels], intercepts[labels] = loss_of(np.arange(len(labels))).model(solution)

    for done, _ in enumerate(map_threads(solve, blocks), start=1):
        logger.info("Logistic regression: %d of %d blocks of labels", done, len(blocks))
    warn_of_unfinished(n_iter, max_iter)
    return weights, intercepts, n_iter


class _Input:
    """Input columns with their mean, and their scatter along the axes that the optimiser works in.

    Dense features are often strongly correlated, which their principal axes undo.
    """

    def __init__(self, matrix: Matrix) -> None:
        n_rows, n_columns = matrix.shape
        self.matrix = matrix
        self.mean = np.asarray(matrix.mean(axis=0), dtype=np.float32)
        self.axes = None
        if isinstance(matrix, np.ndarray) and n_columns <= MAX_ROTATED_FEATURES:
            scatter, self.axes = np.linalg.eigh(matrix.T @ matrix - n_rows * np.outer(self.mean, self.mean))
        elif isinstance(matrix, np.ndarray):
            scatter = np.einsum("ij,ij->j", matrix, matrix) - n_rows * self.mean**2
        else:
            scatter = matrix.power(2).sum(axis=0) - n_rows * self.mean**2
        self.scatter = np.maximum(scatter, 0)


class _Loss:
    """The objective of a block of labels, in variables that suit the optimiser.

    The variables are weights on centred inputs, then an intercept. They are zero at the model that
    predicts each label's frequency, and are scaled by the curvature there.
    """

    def __init__(self, inputs: list[_Input], Y: Labels, visible: np.ndarray, C: float) -> None:
        n_rows, n_labels = Y.shape
        self.inputs, self.C = inputs, float(C)
        self.cuts = np.cumsum([part.matrix.shape[1] for part in inputs])[:-1]
        self.mean = np.concatenate([part.mean for part in inputs])
        self.chunks = list(gen_batches(n_rows, CHUNK_ROWS))
        flat = np.repeat(np.arange(n_rows) % CHUNK_ROWS, np.diff(Y.indptr)) * n_labels + Y.indices
        self.positives = [flat[Y.indptr[rows.start] : Y.indptr[rows.stop]] for rows in self.chunks]

        frequency = np.bincount(Y.indices, minlength=n_labels) / n_rows
        self.log_odds = logit(frequency).astype(np.float32)
        scatter = np.concatenate([*(part.scatter for part in inputs), [n_rows]])
        curvature = np.outer(scatter, frequency * (1 - frequency))
        curvature[:-1] += 1 / C
        self.scale = (curvature**-0.5).astype(np.float32)
        self.scale[:-1] *= visible

    def model(self, variables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weights and intercepts that the variables stand for."""
        scaled = variables * self.scale
        weights = scaled[:-1]
        for part, block in zip(self.inputs, np.split(weights, self.cuts), strict=True):
            if part.axes is not None:
                block[:] = part.axes @ block
        return weights, self.log_odds + scaled[-1] - self.mean @ weights

    def __call__(self, variables: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, intercepts = self.model(variables)
        value = np.square(weights).sum(axis=0, dtype=np.float64) / (2 * self.C)
        gradient = np.zeros_like(variables)
        gradient[:-1] = weights / self.C
        weight_blocks, gradient_blocks = np.split(weights, self.cuts), np.split(gradient[:-1], self.cuts)

        for rows, positives in zip(self.chunks, self.positives, strict=True):
            logits = np.tile(intercepts, (rows.stop - rows.start, 1))
            for part, block in zip(self.inputs, weight_blocks, strict=True):
                add_product(part.matrix, rows, block, logits)
            losses, residuals = _log_loss(logits, positives)
            ones = np.ones(len(logits), dtype=np.float32)
            value += losses
            gradient[-1] += ones @ residuals
            for part, block in zip(self.inputs, gradient_blocks, strict=True):
                add_transposed_product(part.matrix, rows, residuals, block)

        gradient[:-1] -= np.outer(self.mean, gradient[-1])
        for part, block in zip(self.inputs, gradient_blocks, strict=True):
            if part.axes is not None:
                block[:] = part.axes.T @ block
        return value, gradient * self.scale


def _log_loss(logits: np.ndarray, positives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each label's loss and each cell's derivative, given the flat indices of positive cells.

    Overwrites `logits`.
    """
    logits.ravel()[positives] *= -1
    # The bounds keep float32 clear of denormals and of overflow.
    cells = np.exp(np.clip(logits, -30, 80, out=logits), out=logits)
    products = np.ones((-(-len(cells) // ROWS_A_LOGARITHM), cells.shape[1]))
    _odds_to_chances(cells, products)
    cells.ravel()[positives] *= -1
    return np.log(products).sum(axis=0), cells


@jit(nogil=True, fastmath=True, error_model="numpy")
def _odds_to_chances(odds: np.ndarray, products: np.ndarray) -> None:
    """Turn each cell's odds of error into its chance, and multiply up 1 + odds over a few rows at a time."""
    for row in range(len(odds)):
        cells, product = odds[row], products[row // ROWS_A_LOGARITHM]
        for label in range(len(cells)):
            total = np.float32(1) + cells[label]
            cells[label] /= total
            product[label] *= total
