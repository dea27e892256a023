"""L-BFGS on many independent convex problems at once, one to a column."""

from collections import deque
from collections.abc import Callable

import numpy as np

MEMORY = 6
ARMIJO = 1e-4
# Objectives are summed in float32, so a change smaller than this share of one is noise.
ROUNDING = 1e-6
SHRINK_AT = 0.5  # Finished columns are dropped once only this share is still going.

Objective = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
History = deque[tuple[np.ndarray, ...]]


def minimise(
    objective_of: Callable[[np.ndarray], Objective], start: np.ndarray, *, tol: float, max_iter: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the minimisers, shaped like `start`, and how many steps each column took.

    `objective_of(columns)` maps their points (variables, columns) to positive values (columns,) and
    gradients; its variables should be scaled to a curvature near 1. A column stops once a full step promises
    to lower its value by less than the share `tol`.

    Each iteration costs one evaluation for all columns. So there is no inner line search: a column whose
    step fails stays put, learns the curvature that it met, and tries a shorter one next time.
    """
    solution, n_iter = start.copy(), np.zeros(start.shape[1], dtype=int)
    point, columns = start.copy(), np.arange(start.shape[1])
    objective = objective_of(columns)
    value, gradient = objective(point)
    history: History = deque(maxlen=MEMORY)
    step_size, going = np.ones(len(columns), dtype=point.dtype), np.ones(len(columns), dtype=bool)
    for _ in range(max_iter):
        direction = _descent_direction(gradient, history)
        going &= -_dot(gradient, direction) > tol * value
        if not going.any():
            break
        if going.mean() <= SHRINK_AT:
            solution[:, columns] = point
            history = deque((_narrowed(going, *pair) for pair in history), maxlen=MEMORY)
            columns, point, value, gradient, direction, step_size, going = _narrowed(
                going, columns, point, value, gradient, direction, step_size, going
            )
            objective = objective_of(columns)
        n_iter[columns] += going
        step = direction * (step_size * going)
        new_value, new_gradient = objective(point + step)
        change = new_gradient - gradient
        history.append((step, change, _reciprocal(_dot(step, change), otherwise=0)))

        accepted = new_value <= value * (1 + ROUNDING) + ARMIJO * _dot(gradient, step)
        point += step * accepted
        gradient += change * accepted
        value = np.where(accepted, new_value, value)
        step_size = np.where(accepted, 1, step_size / 2)
    solution[:, columns] = point
    return solution, n_iter


def _narrowed(kept: np.ndarray, *arrays: np.ndarray) -> tuple[np.ndarray, ...]:
    return tuple(array.compress(kept, axis=-1) for array in arrays)


def _descent_direction(gradient: np.ndarray, history: History) -> np.ndarray:
    """The two-loop recursion (Nocedal and Wright, Algorithm 7.4)."""
    direction = -gradient
    if not history:
        return direction
    shares = []
    for step, change, inverse_curvature in reversed(history):
        shares.append(inverse_curvature * _dot(step, direction))
        direction -= shares[-1] * change
    _, change, inverse_curvature = history[-1]
    direction *= _reciprocal(inverse_curvature * _dot(change, change), otherwise=1)
    for step, change, inverse_curvature in history:
        direction += (shares.pop() - inverse_curvature * _dot(change, direction)) * step
    return direction


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", a, b)


def _reciprocal(values: np.ndarray, *, otherwise: float) -> np.ndarray:
    return np.divide(1, values, out=np.full_like(values, otherwise), where=values > 1e-20)
