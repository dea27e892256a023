"""Bipartite RankBoost with stumps, on binary features."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import roc_auc_score

from kernel_features.rankboost import RankBoost

from ..inputs import Input
from ..timing import Side

ROUNDS = 5000


def ours(data: Input) -> Side:
    X, y, X_val, y_val = data.binary()
    return Side(
        lambda: RankBoost(n_rounds=2 if data.warm_up else ROUNDS).fit(X, y),
        lambda fitted: {"auc": float(roc_auc_score(y_val, fitted.decision_function(X_val)))},
    )


def plain(data: Input) -> Side:
    X, y, X_val, y_val = data.binary()
    return Side(
        lambda: boost(X, y, n_rounds=2 if data.warm_up else ROUNDS, smoothing=RankBoost().smoothing),
        lambda alphas: {"auc": float(roc_auc_score(y_val, X_val @ alphas))},
    )


def boost(X: Any, y: np.ndarray, *, n_rounds: int, smoothing: float) -> np.ndarray:
    """Each feature's summed α. Every round finds all the edges afresh, by one product."""
    used = np.flatnonzero(X.sum(axis=0))  # Most hashed features never occur.
    by_feature = sparse.csr_array(X[:, used].T, dtype=np.float64)
    signs, weights, alphas = 2.0 * y - 1, np.ones(len(y)), np.zeros(X.shape[1])
    for _ in range(n_rounds):
        weights /= np.bincount(y, weights)[y]
        best = np.abs(by_feature @ (signs * weights)).argmax()
        rows = by_feature.indices[by_feature.indptr[best] : by_feature.indptr[best + 1]]
        negative, positive = np.bincount(y[rows], weights[rows], minlength=2)
        alpha = np.log((positive * (1 - negative) + smoothing) / (negative * (1 - positive) + smoothing)) / 2
        weights[rows] *= np.exp(-alpha * signs[rows])
        alphas[used[best]] += alpha
    return alphas
