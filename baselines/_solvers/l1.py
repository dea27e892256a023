"""Linear classifiers with an L1 penalty: one for each label, or one for a node of FastXML.

Each minimises |w|₁ + |b| + Σ cᵢ loss(sᵢ (w·xᵢ + b)), as LIBLINEAR does, for the log loss or the squared
hinge. A step is one sweep of coordinate descent on a quadratic model of the loss, then a line search, after
Yuan, Ho and Lin (2012).

`columns` are the (starts, indices, values) of compressed columns. Full columns have no indices.
"""

import logging
from typing import Any

import numpy as np

from adios.base import Labels, Matrix
from adios.common.compiling import jit
from baselines._solvers.convergence import warn_of_unfinished
from baselines._solvers.threads import map_threads

logger = logging.getLogger(__name__)

LABELS_A_MESSAGE = 128
MAX_HALVINGS = 20
LEAST_CURVATURE = 1e-3  # As a share of a row's cost. It bounds the row's response.
CURVATURE_PAST_THE_HINGE = 0.02  # It is really 0, but steps would then throw such rows far back over it.
WATCHED_FROM = 0.7  # A zero weight whose gradient is smaller is skipped in the next sweeps.
FULL_SWEEP_EVERY = 4
ROUNDING = 1e-8  # A smaller share of the objective is noise.

float32: Any = np.float32  # A plain literal would turn the arithmetic to float64.
# Numba optimises a callee again inside each caller, which reorders its sums. Unless it is inlined, the copy
# that runs depends on what the process compiled or loaded first, and so do the last digits.
_compiled = jit(nogil=True, fastmath=True, forceinline=True, error_model="numpy")


def fit_l1(
    X: Matrix, Y: Labels, *, logistic: bool, C: float, tol: float, max_iter: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return weights (features, labels), and each label's intercept and sweeps. Every row costs C."""
    (n_rows, n_features), n_labels = X.shape, Y.shape[1]
    columns, by_label, costs = _columns(X), Y.tocsc(), np.full(n_rows, C, dtype=np.float32)
    weights = np.empty((n_features + 1, n_labels), dtype=np.float32)  # The last row holds the intercepts.
    n_iter = np.empty(n_labels, dtype=int)

    def fit(label: int) -> None:
        positives = by_label.indices[by_label.indptr[label] : by_label.indptr[label + 1]]
        signs = np.full(n_rows, -1, dtype=np.float32)
        signs[positives] = 1
        # `tol` is a share of the objective, which near its optimum goes with the gradient's square. Most of
        # the first gradient comes from the commoner class, so only the rarer one's share of it counts.
        rarer = max(min(len(positives), n_rows - len(positives)), 1)
        share = tol**0.5 * rarer / n_rows
        weights[:, label], _, n_iter[label] = solve(columns, signs, costs, logistic, share, int(max_iter))

    for done, _ in enumerate(map_threads(fit, range(n_labels)), start=1):
        if done % LABELS_A_MESSAGE == 0:
            logger.info("Linear models: %d of %d labels", done, n_labels)
    warn_of_unfinished(n_iter, max_iter)
    return weights[:-1], weights[-1], n_iter


def _columns(X: Matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if isinstance(X, np.ndarray):
        return np.arange(X.shape[1] + 1, dtype=np.uint64) * len(X), np.empty(0, np.uint32), X.ravel("F")
    by_column = X.tocsc()
    return by_column.indptr.astype(np.uint64), by_column.indices.astype(np.uint32), by_column.data


@_compiled
def solve(
    columns: tuple, signs: np.ndarray, costs: np.ndarray, logistic: bool, tol: float, max_sweeps: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """Return the weights, the bias last, each row's margin, and the number of sweeps.

    It stops when the optimality conditions are violated by the share `tol` of what they were at first, or
    when float32 can tell no more gain.
    """
    n_rows, n_weights = len(signs), len(columns[0])
    of_weights, of_rows = np.zeros((3, n_weights), np.float32), np.zeros((4, n_rows), np.float32)
    weights, target, gradients = of_weights[0], of_weights[1], of_weights[2]
    margins, trial, responses, curvatures = of_rows[0], of_rows[1], of_rows[2], of_rows[3]
    objective, goal = _loss(logistic, margins, signs, costs, responses, curvatures), 0.0
    for sweep in range(max_sweeps):
        for i in range(n_rows):
            trial[i] = margins[i] - responses[i]
        watched_from = WATCHED_FROM if sweep % FULL_SWEEP_EVERY else 0.0
        violation, shift = _sweep(columns, responses, curvatures, target, gradients, watched_from)
        for i in range(n_rows):
            trial[i] += responses[i] + shift
        for _ in range(MAX_HALVINGS):
            new_objective = _loss(logistic, trial, signs, costs, responses, curvatures)
            for j in range(n_weights):
                new_objective += abs(target[j])
            if new_objective <= objective:
                break
            for j in range(n_weights):
                target[j] = (target[j] + weights[j]) / 2
            for i in range(n_rows):
                trial[i] = (trial[i] + margins[i]) / 2
        else:
            break
        is_stuck = objective - new_objective <= ROUNDING * objective and watched_from == 0
        objective, margins, trial = new_objective, trial, margins
        for j in range(n_weights):
            weights[j] = target[j]
        goal = goal if sweep else tol * violation
        if violation <= goal or is_stuck:
            break
    _fill_margins(columns, weights, margins)  # The running ones have gathered rounding errors.
    return weights, margins, sweep + 1


@_compiled
def _sweep(
    columns: tuple,
    responses: np.ndarray,
    curvatures: np.ndarray,
    w: np.ndarray,
    gradients: np.ndarray,
    watched_from: float,
) -> tuple[float, float]:
    """Lower |w|₁ + ½ Σ curvature · response², where a response moves with its row's margin.

    The bias follows each weight, which undoes most of what the columns have in common. Its move is kept out
    of `responses`, and returned after the sum of the violations met.
    """
    starts, indices, values = columns
    bias, bias_gradient, bias_curvature = w[-1], float32(0), float32(1e-6)
    for i in range(len(responses)):
        bias_gradient += curvatures[i] * responses[i]
        bias_curvature += curvatures[i]
    violation, n_columns = _violation(bias, bias_gradient), len(w) - 1
    for j in range(n_columns + 1):
        moved = _minimiser(bias, bias_gradient, bias_curvature) - bias
        bias, bias_gradient = bias + moved, bias_gradient + moved * bias_curvature
        if j == n_columns or (w[j] == 0 and abs(gradients[j]) < watched_from):
            continue
        start, stop = starts[j], starts[j + 1]
        gradient, curvature, with_bias = float32(0), float32(1e-6), float32(0)
        if len(indices):
            for entry in range(start, stop):
                weighted = values[entry] * curvatures[indices[entry]]
                gradient += weighted * responses[indices[entry]]
                curvature, with_bias = curvature + weighted * values[entry], with_bias + weighted
        else:
            for entry in range(start, stop):
                weighted = values[entry] * curvatures[entry - start]
                gradient += weighted * responses[entry - start]
                curvature, with_bias = curvature + weighted * values[entry], with_bias + weighted
        gradients[j] = gradient = gradient + (bias - w[-1]) * with_bias
        violation += _violation(w[j], gradient)
        new = _minimiser(w[j], gradient, curvature)
        change, w[j] = new - w[j], new
        bias_gradient += change * with_bias
        if change != 0 and len(indices):
            for entry in range(start, stop):
                responses[indices[entry]] += change * values[entry]
        elif change != 0:
            for entry in range(start, stop):
                responses[entry - start] += change * values[entry]
    shift, w[-1] = bias - w[-1], bias
    return violation, shift


@_compiled
def _fill_margins(columns: tuple, w: np.ndarray, margins: np.ndarray) -> None:
    starts, indices, values = columns
    for i in range(len(margins)):
        margins[i] = w[-1]
    for j in range(len(w) - 1):
        weight, start = w[j], starts[j]
        if weight != 0:
            for entry in range(start, starts[j + 1]):
                margins[indices[entry] if len(indices) else entry - start] += weight * values[entry]


@_compiled
def _loss(
    logistic: bool,
    margins: np.ndarray,
    signs: np.ndarray,
    costs: np.ndarray,
    responses: np.ndarray,
    curvatures: np.ndarray,
) -> float:
    """Return the loss. Fill in each row's second derivative, and its first over its second."""
    if logistic:
        return _log_loss(margins, signs, costs, responses, curvatures)
    return _squared_hinge(margins, signs, costs, responses, curvatures)


@_compiled
def _squared_hinge(
    margins: np.ndarray, signs: np.ndarray, costs: np.ndarray, responses: np.ndarray, curvatures: np.ndarray
) -> float:
    total = 0.0
    for i in range(len(margins)):
        shortfall = max(float32(1) - signs[i] * margins[i], float32(0))
        total += costs[i] * shortfall * shortfall
        responses[i] = -signs[i] * shortfall
        curvatures[i] = costs[i] * float32(2 if shortfall > 0 else CURVATURE_PAST_THE_HINGE)
    return total


@_compiled
def _log_loss(
    margins: np.ndarray, signs: np.ndarray, costs: np.ndarray, responses: np.ndarray, curvatures: np.ndarray
) -> float:
    total, one = 0.0, float32(1)
    for i in range(len(margins)):
        wrong = -signs[i] * margins[i]
        odds = _exp_of_minus(abs(wrong))
        total += costs[i] * (max(wrong, float32(0)) + _log1p(odds))
        error = (one if wrong > 0 else odds) / (one + odds)
        curvature = max(error * (one - error), float32(LEAST_CURVATURE))
        responses[i], curvatures[i] = -signs[i] * error / curvature, costs[i] * curvature
    return total


@_compiled
def _exp_of_minus(x: float) -> float:
    """exp(−x) for x ≥ 0, within 1e-5. Unlike a call to the library, arithmetic vectorises."""
    x, power = min(x, float32(16)) * float32(-1 / 32), float32(1)
    for term in range(5, 0, -1):
        power = float32(1) + x * power * float32(1 / term)
    for _ in range(5):
        power *= power
    return power


@_compiled
def _log1p(x: float) -> float:
    """log(1 + x) for x from 0 to 1, within 1e-5, by the series of artanh."""
    s, total = x / (float32(2) + x), float32(0)
    for term in range(9, 0, -2):
        total = float32(2 / term) + s * s * total
    return s * total


@_compiled
def _minimiser(weight: float, gradient: float, curvature: float) -> float:
    """Of |w| plus the quadratic that has this gradient and curvature at `weight`."""
    pull = curvature * weight - gradient
    return (pull - min(max(pull, float32(-1)), float32(1))) / curvature


@_compiled
def _violation(weight: float, gradient: float) -> float:
    """The distance of zero from the objective's subgradients."""
    if weight == 0:
        return max(abs(gradient) - float32(1), float32(0))
    return abs(gradient + float32(1 if weight > 0 else -1))
