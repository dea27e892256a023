"""Stage D: the challenge's linear SVM, with hinge loss and an unpenalised intercept, as in LIBSVM.

Coordinate descent crawls on kernel features, which are large and nearly collinear. This solver is an
augmented Lagrangian method with Newton steps, which do not mind either, and it stops on the duality gap,
so a fitted model is certified to be near the optimum.
"""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from adios.common.settings import require_count, require_positive
from kernel_features.base import encode_labels, spread
from kernel_features.newton import NewtonSystems
from kernel_features.rows import DenseRows, SparseRows, Vector


class LinearSVM(ClassifierMixin, BaseEstimator):
    """Minimise ½‖w‖² + C Σ max(0, 1 − y (w·x + b)) on dense or sparse rows.

    `gap_` bounds the objective's relative distance from its minimum. If it is above `tol` after `max_iter`
    Newton steps, `fit` gives a `ConvergenceWarning`.
    """

    def __init__(self, *, C: float = 1.0, tol: float = 1e-3, max_iter: int = 2000) -> None:
        self.C = C
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: ArrayLike | SparseRows, y: ArrayLike) -> Self:
        require_positive(C=self.C)
        require_positive(tol=self.tol)
        require_count(max_iter=self.max_iter)
        rows: Any = X
        if not isinstance(X, SparseRows):
            rows = validate_data(self, X, accept_sparse="csr", dtype=[np.float64, np.float32], order="C")
            rows = SparseRows(rows) if sparse.issparse(rows) else DenseRows(rows)
        self.classes_, y01 = encode_labels(y, n_rows=rows.shape[0])
        self.coef_, intercept, self.gap_, self.n_iter_ = _solve(
            rows, 2.0 * y01 - 1, C=self.C, tol=self.tol, max_iter=self.max_iter
        )
        self.intercept_ = intercept - (rows.centre @ self.coef_ if isinstance(rows, DenseRows) else 0)
        if not self.gap_ <= self.tol:
            warnings.warn(
                f"The SVM did not converge in {self.max_iter} steps: its duality gap is {self.gap_:.2g}.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def decision_function(self, X: ArrayLike | SparseRows) -> Vector:
        check_is_fitted(self)
        rows = X if isinstance(X, SparseRows) else validate_data(self, X, accept_sparse="csr", reset=False)
        return rows @ self.coef_ + self.intercept_

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags


def _solve(
    X: DenseRows | SparseRows, y: Vector, *, C: float, tol: float, max_iter: int
) -> tuple[Vector, float, float, int]:
    """Return w, b, the relative duality gap and the number of steps.

    For multipliers λ and a penalty σ, the dual variables are α = clip(λ + σ (1 − margin), 0, C). Newton's
    method solves w = Σ α y x and Σ α y = 0; then λ takes α's value and σ grows.
    """
    w, b = np.zeros(X.shape[1]), 0.0
    slack, multipliers = np.ones(len(y)), np.zeros(len(y))
    sigma = min(C, 10 / max(X.take(spread(len(y), 256)).squared_norms().mean(), 1e-300))
    systems, gap = NewtonSystems(X), np.inf
    for step in range(1, max_iter + 1):
        unclipped = multipliers + sigma * slack
        alpha = unclipped.clip(0, C)
        w_dual, imbalance = X.combine(alpha * y), alpha @ y
        primal = w @ w / 2 + C * slack.clip(0).sum()
        gap = (primal - _dual_bound(X, y, alpha, w_dual)) / max(primal, 1e-7 * C)
        if gap <= tol:
            return w, b, gap, step

        free = np.flatnonzero((unclipped > 0) & (unclipped < C))
        dw, db = systems.direction(free, w_dual - w, imbalance, sigma)
        change = y * (X @ dw + db)
        length = _line_search(w, dw, unclipped, change, sigma=sigma, C=C)
        w, b, slack = w + length * dw, b + length * db, slack - length * change

        updated = (multipliers + sigma * slack).clip(0, C)
        decrement = dw @ (w_dual - w + length * dw) + db * imbalance
        # The inner problem is solved well enough once what is left of it is small beside the move in λ.
        if decrement <= 0.2 * np.square(updated - multipliers).sum() / sigma:
            multipliers, sigma = updated, min(sigma * 3, 1e4 * C)
    return w, b, gap, max_iter


def _dual_bound(X: DenseRows | SparseRows, y: Vector, alpha: Vector, w_dual: Vector) -> float:
    """The dual objective, once the heavier class's α is shrunk so that Σ α y = 0."""
    imbalance = alpha @ y
    if abs(imbalance) > 1e-3 * alpha.sum():
        return 0.0
    heavier = alpha * (y * imbalance > 0)
    excess = heavier * abs(imbalance) / max(heavier.sum(), 1e-300)
    w = w_dual - X.combine(excess * y)
    return max(0.0, (alpha - excess).sum() - w @ w / 2)


def _line_search(
    w: Vector, dw: Vector, unclipped: Vector, change: Vector, *, sigma: float, C: float
) -> float:
    """The step length at which the Lagrangian's slope, which only rises, crosses zero."""
    start, rise = w @ dw, dw @ dw

    def slope(length: float) -> float:
        return start + length * rise - (unclipped - length * sigma * change).clip(0, C) @ change

    if slope(0) >= 0:
        return 0.0
    limit = 1.0
    while slope(limit) < 0:
        limit *= 4
    return optimize.brentq(slope, 0, limit, xtol=1e-300, rtol=1e-6, disp=False)
