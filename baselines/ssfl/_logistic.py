"""Logistic regression: with an L1 penalty, which four of the baselines start from, and with an L2 one."""

from dataclasses import dataclass

import numpy as np
import sklearn
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

from kernel_features.base import Matrix

# scikit-learn 1.8 replaced `penalty` by `l1_ratio`.
_L1 = {"l1_ratio": 1} if tuple(map(int, sklearn.__version__.split(".")[:2])) >= (1, 8) else {"penalty": "l1"}


@dataclass(frozen=True)
class LogOdds:
    weights: np.ndarray
    intercept: float

    def __call__(self, X: Matrix, *, beside: np.ndarray | None = None) -> np.ndarray:
        own, others = np.split(self.weights, [X.shape[1]])
        return (X @ own).astype(np.float64) + (0 if beside is None else beside @ others) + self.intercept


def fit_logistic(
    X: Matrix, y: np.ndarray, *, C: float, random: np.random.RandomState, beside: np.ndarray | None = None
) -> LogOdds:
    """Minimise ‖w‖₁ + C Σ log(1 + exp(−y (w·x + b))) with LIBLINEAR. `beside` holds more, dense columns."""
    if not C > 0:
        raise ValueError(f"C must be positive, not {C!r}.")
    beside = np.empty((len(y), 0), np.float32) if beside is None else beside
    used = np.concatenate([np.zeros(X.shape[1], dtype=bool), beside.any(axis=0)])
    used[X.indices] = True
    weights = np.zeros(len(used), dtype=np.float32)
    if not used.any():
        return LogOdds(weights, float(np.log(y.mean() / (1 - y.mean()))))
    own, others = np.split(used, [X.shape[1]])
    rows = sparse.hstack([X[:, np.flatnonzero(own)], _full(beside[:, others])], format="csr")
    # LIBLINEAR refuses 64-bit indices.
    rows.indices, rows.indptr = (part.astype(np.int32, copy=False) for part in (rows.indices, rows.indptr))
    model = LogisticRegression(C=C, solver="liblinear", random_state=random, **_L1).fit(rows, y)
    weights[used] = model.coef_[0]
    return LogOdds(weights, float(model.intercept_[0]))


def _full(dense: np.ndarray) -> Matrix:
    """Every value stored, which is much quicker than looking for zeros."""
    n_rows, width = dense.shape
    indices = np.tile(np.arange(width, dtype=np.int32), n_rows)
    return Matrix((dense.ravel(), indices, np.arange(n_rows + 1, dtype=np.int32) * width), dense.shape)


def ridge_logistic_weights(X: sparse.csc_array, y: np.ndarray, *, C: float) -> np.ndarray:
    """The weights of scikit-learn's `LogisticRegression(C=C, solver="newton-cg")`, for nearly empty rows.

    The rows with no entry become one for each class, and products go by entry, not by row.
    """
    entries = X.tocoo()
    filled, rows = np.unique(entries.row, return_inverse=True)
    empty = np.bincount(np.delete(y, filled), minlength=2)
    signs, shares = np.append(2.0 * y[filled] - 1, [-1, 1]), np.append(np.ones(len(filled)), empty) / len(y)
    by_row = sparse.coo_array((entries.data, (rows, entries.col)), shape=(len(signs), X.shape[1]))
    by_column, penalty = by_row.T, 1 / (C * len(y))
    at: dict[str, np.ndarray] = {}  # The gradient and the rows' curvatures at the point last tried.

    def pulled_back(of_rows: np.ndarray, point: np.ndarray) -> np.ndarray:
        return np.append(by_column @ of_rows + penalty * point[:-1], of_rows.sum())

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (by_row @ point[:-1] + point[-1])
        odds = np.exp(-margins.clip(-500))
        errors = odds / (1 + odds)
        at.update(
            gradient=pulled_back(-signs * shares * errors, point), curvatures=shares * errors * (1 - errors)
        )
        return shares @ np.log1p(odds) + penalty / 2 * point[:-1] @ point[:-1], at["gradient"]

    def curved(_: np.ndarray, direction: np.ndarray) -> np.ndarray:
        return pulled_back(at["curvatures"] * (by_row @ direction[:-1] + direction[-1]), direction)

    def stop_if_flat(_: np.ndarray) -> None:
        if np.abs(at["gradient"]).max() <= 1e-4:
            raise StopIteration

    start = np.zeros(X.shape[1] + 1)
    return optimize.minimize(
        objective, start, method="Newton-CG", jac=True, hessp=curved, callback=stop_if_flat
    ).x[:-1]
