"""The poster's row "log. reg. + graph smoothing"."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from adios.common.settings import require_count
from baselines.ssfl._logistic import fit_logistic
from baselines.ssfl._neighbours import NeighbourIndex
from kernel_features.base import BinaryEstimator, Matrix


class GraphSmoothing(BinaryEstimator):
    """Average a row's L1 logistic score with those of its nearest training and unlabelled rows.

    The row itself weighs 1, and a neighbour `smoothing` times its cosine. `budget` bounds the work of
    finding one row's neighbours. Scored rows are never each other's neighbours.
    """

    search_space = {"C": [1.0, 100.0], "smoothing": [0.03, 0.1, 0.3, 1.0]}

    def __init__(
        self,
        *,
        C: float = 100.0,
        n_neighbors: int = 10,
        smoothing: float = 0.3,
        budget: int = 30_000,
        random_state: int | None = None,
    ) -> None:
        self.C = C
        self.n_neighbors = n_neighbors
        self.smoothing = smoothing
        self.budget = budget
        self.random_state = random_state

    def _fit(self, X: Matrix, y: np.ndarray, X_unlabelled: Matrix) -> None:
        random = check_random_state(self.random_state)
        require_count(n_neighbors=self.n_neighbors)
        require_count(budget=self.budget)
        if not self.smoothing >= 0:
            raise ValueError(f"smoothing must not be negative, but is {self.smoothing!r}.")
        self.log_odds_ = fit_logistic(X, y, C=self.C, random=random)
        nodes = [X] if X_unlabelled is X else [X, X_unlabelled]
        self.node_scores_ = np.concatenate([self.log_odds_(part) for part in nodes])
        self.index_ = NeighbourIndex(nodes)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """(rows,): the smoothed log-odds of `classes_[1]`."""
        rows = self._check(X)
        scores = self.log_odds_(rows)
        for row, (nodes, cosines) in enumerate(
            self.index_.nearest(rows, k=self.n_neighbors, budget=self.budget)
        ):
            weights = self.smoothing * cosines
            scores[row] = (scores[row] + weights @ self.node_scores_[nodes]) / (1 + weights.sum())
        return scores
