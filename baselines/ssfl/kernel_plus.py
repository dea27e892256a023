"""Our own method, not the poster's: 100 small kernels, each learned from columns that no other sees."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils import check_random_state

from adios.common.settings import require_count, require_positive
from baselines.ssfl._logistic import ridge_logistic_weights
from kernel_features.base import BinaryEstimator, Matrix


class KernelPlus(TransformerMixin, BinaryEstimator):
    """Deal the columns into `n_components` hands, and learn one direction in each, apart from the others.

    A feature is the Φ of a rank-one kernel: the direction of L2 logistic regression on its own columns. No
    model sees more than one hand, so no feature holds a whole classifier's score. Training and unlabelled
    rows together weight the columns (TF-IDF) and balance the hands. `radius` is as in `KernelFeatures`.
    """

    search_space = {"C": [10.0, 100.0, 1000.0], "radius": [0.3, 1.0]}

    def __init__(
        self,
        *,
        n_components: int = 100,
        C: float = 100.0,
        radius: float = 0.3,
        random_state: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.C = C
        self.radius = radius
        self.random_state = random_state

    def _fit(self, X: Matrix, y: np.ndarray, X_unlabelled: Matrix) -> None:
        require_count(n_components=self.n_components)
        require_positive(C=self.C)
        require_positive(radius=self.radius)
        parts = [X] if X_unlabelled is X else [X, X_unlabelled]
        counts = np.sum([np.bincount(part.indices, minlength=X.shape[1]) for part in parts], axis=0)
        rarity = 1 + np.log(sum(part.shape[0] for part in parts) / np.maximum(counts, 1))
        largest = np.zeros(X.shape[1], np.float32)
        np.maximum.at(largest, X.indices, np.abs(X.data))
        self.column_weights_ = np.divide(rarity, largest, out=np.zeros_like(rarity), where=largest > 0)

        # From the commonest column down, so that every hand gets its share of the common ones.
        seen = check_random_state(self.random_state).permutation(np.flatnonzero(largest))
        deck = seen[np.argsort(-counts[seen], kind="stable")]
        rows, weights = self._weighted(X), np.zeros(len(deck))
        by_column = rows[:, deck].tocsc()
        for hand in range(min(self.n_components, len(deck))):
            places = slice(hand, None, self.n_components)
            weights[places] = ridge_logistic_weights(by_column[:, places], y, C=self.C)
        hands = np.arange(len(deck)) % self.n_components
        self.projection_ = sparse.csr_array((weights, (deck, hands)), shape=(X.shape[1], self.n_components))
        spread = np.sqrt((rows @ self.projection_).toarray().var(axis=0).sum())
        self.projection_ *= self.radius / spread if spread else 1.0

    def transform(self, X: ArrayLike) -> np.ndarray:
        """(rows, n_components)"""
        return (self._weighted(self._check(X)) @ self.projection_).toarray()

    def _weighted(self, X: Matrix) -> Matrix:
        return normalize(
            sparse.csr_array((X.data * self.column_weights_[X.indices], X.indices, X.indptr), shape=X.shape)
        )
