"""The label prior: what can be had without looking at the features."""

import numpy as np

from adios.base import Labels, Matrix, MultiLabelEstimator, Scores
from adios.common.soundness import require_array


class LabelPrior(MultiLabelEstimator):
    """Score each label by its frequency in the training rows. Only the adaptive threshold sees features."""

    gives_probabilities = True

    def __init__(self, *, threshold: str = "frequency") -> None:
        self.threshold = threshold

    def _fit(self, X: Matrix, Y: Labels) -> None:
        self.frequencies_ = (np.bincount(Y.indices, minlength=Y.shape[1]) / Y.shape[0]).astype(np.float32)

    def _scores(self, X: Matrix) -> Scores:
        return np.tile(self.frequencies_, (X.shape[0], 1))

    def _check_arrays(self, n_features: int, n_labels: int) -> None:
        require_array(self.frequencies_, (n_labels,))
