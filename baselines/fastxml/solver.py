"""L1 logistic regression on one node's columns.

It minimises |w|₁ + |b| + Σ cᵢ log(1 + exp(−sᵢ (w·xᵢ + b))). Each step is one sweep of coordinate descent on
a quadratic model of the loss, then a line search, after Yuan, Ho and Lin (2012).

`columns` are the (starts, indices, values) of compressed columns. Full columns have no indices.
"""

from typing import Any

import numpy as np

from adios.common.compiling import jit

MAX_SWEEPS = 100
MAX_HALVINGS = 20
LEAST_CURVATURE = 1e-3  # As a share of a row's cost. It bounds the row's response.
WATCHED_FROM = 0.7  # A zero weight whose gradient is smaller is skipped in the next sweeps.
FULL_SWEEP_EVERY = 4

float32: Any = np.float32  # A plain literal would turn the arithmetic to float64.
_compiled = jit(nogil=True, fastmath=True, error_model="numpy")


@_compiled
def solve(columns: tuple, signs: np.ndarray, costs: np.ndarray, tol: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights, the bias last, and each row's margin.

    It stops when the optimality conditions are violated by the share `tol` of what they were at first.
    """
    n_rows, n_weights = len(signs), len(columns[0])
    of_weights, of_rows = np.zeros((3, n_weights), np.float32), np.zeros((4, n_rows), np.float32)
    weights, target, gradients = of_weights[0], of_weights[1], of_weights[2]
    margins, trial, responses, curvatures = of_rows[0], of_rows[1], of_rows[2], of_rows[3]
    objective, goal = _loss(margins, signs, costs, responses, curvatures), 0.0
    for sweep in range(MAX_SWEEPS):
        for i in range(n_rows):
            trial[i] = margins[i] - responses[i]
        watched_from = WATCHED_FROM if sweep % FULL_SWEEP_EVERY else 0.0
        violation, shift = _sweep(columns, responses, curvatures, target, gradients, watched_from)
        for i in range(n_rows):
            trial[i] += responses[i] + shift
        for _ in range(MAX_HALVINGS):
            new_objective = _loss(trial, signs, costs, responses, curvatures)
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
        objective, margins, trial = new_objective, trial, margins
        for j in range(n_weights):
            weights[j] = target[j]
        goal = goal if sweep else tol * violation
        if violation <= goal:
            break
    _fill_margins(columns, weights, margins)  # The running ones have gathered rounding errors.
    return weights, margins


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
    margins: np.ndarray, signs: np.ndarray, costs: np.ndarray, responses: np.ndarray, curvatures: np.ndarray
) -> float:
    """Return the log loss. Fill in each row's second derivative, and its first over its second."""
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
