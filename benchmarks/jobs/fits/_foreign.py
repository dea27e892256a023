"""Every multi-label estimator under one protocol: the project's own, and any of scikit-learn's kind."""

from typing import Any

import numpy as np
from scipy import sparse, special
from sklearn.base import clone, is_regressor
from sklearn.utils import get_tags

from adios.base import Labels, Matrix, MultiLabelEstimator, Scores


def under_protocol(estimator: Any) -> MultiLabelEstimator:
    return estimator if isinstance(estimator, MultiLabelEstimator) else Foreign(estimator=estimator)


class Foreign(MultiLabelEstimator):
    """Takes scores from a scikit-learn estimator. It gets dense labels, as scikit-learn needs."""

    def __init__(self, *, estimator: Any) -> None:
        self.estimator = estimator

    def _fit(self, X: Matrix, Y: Labels) -> None:
        self.frequencies_ = Y.mean(axis=0)
        # Many classifiers refuse a label with one class.
        self.varying_ = (self.frequencies_ > 0) & (Y.sum(axis=0) < Y.shape[0])
        # Not int8, in which scikit-learn scrambles the labels after the 127th.
        self.estimator_ = clone(self.estimator).fit(
            self._input(X), Y[:, self.varying_].astype(np.int32).toarray()
        )

    def _scores(self, X: Matrix) -> Scores:
        scores = np.tile(self.frequencies_, (X.shape[0], 1))
        scores[:, self.varying_] = self._varying_scores(self._input(X)).reshape(X.shape[0], -1)
        return scores

    def _varying_scores(self, X: Any) -> np.ndarray:
        model = self.estimator_
        if hasattr(model, "predict_proba"):
            found = model.predict_proba(X)
            if isinstance(found, list):
                return np.column_stack([label[:, -1] for label in found])
            return found[:, -1] if self.varying_.sum() == 1 else found
        if hasattr(model, "decision_function") and not is_regressor(model):
            return special.expit(model.decision_function(X))
        return model.predict(X)

    def _input(self, X: Any) -> Any:
        return X.toarray() if sparse.issparse(X) and not get_tags(self.estimator).input_tags.sparse else X
