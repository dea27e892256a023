"""The poster's row "1000 k-means + random projection"."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils import check_random_state

from adios.common.settings import require_count
from baselines.ssfl._centres import fit_centres
from kernel_features.base import BinaryEstimator, Matrix


class ProjectedKMeans(TransformerMixin, BinaryEstimator):
    """Many k-means features, reduced by a Gaussian projection that keeps lengths on average."""

    search_space = {"gamma": [0.001, 0.003, 0.01, 0.03], "n_batches": [30, 100]}

    def __init__(
        self,
        *,
        n_clusters: int = 1000,
        gamma: float = 0.01,
        n_batches: int = 30,
        n_components: int = 100,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.gamma = gamma
        self.n_batches = n_batches
        self.n_components = n_components
        self.random_state = random_state

    def _fit(self, X: Matrix, y: np.ndarray, X_unlabelled: Matrix) -> None:
        random = check_random_state(self.random_state)
        require_count(n_components=self.n_components)
        self.centres_ = fit_centres(
            X, X_unlabelled, n_clusters=self.n_clusters, n_batches=self.n_batches, random=random
        )
        shape = len(self.centres_.counts), self.n_components
        self.projection_ = random.normal(scale=self.n_components**-0.5, size=shape).astype(np.float32)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """(rows, n_components)."""
        rows = self._check(X)
        batches = self.centres_.similarities(rows, gamma=self.gamma)
        return np.vstack([batch @ self.projection_ for batch in batches])
