"""The base class of the poster's estimators: it validates input once, so that subclasses need not."""

from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, Tags, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from adios.common.arrays import as_csr

Matrix: TypeAlias = sparse.csr_array
"""Rows as subclasses get them: float32, with sorted, distinct columns in each row and no stored zeros."""


class BinaryEstimator(BaseEstimator):
    """Learns from rows of two classes, and from unlabelled rows.

    A subclass writes `_fit`, and `transform` or `decision_function`, which start with `X = self._check(X)`.
    A higher score means `classes_[1]`.
    """

    search_space: ClassVar[dict[str, list[Any]]] = {}

    def fit(self, X: ArrayLike, y: ArrayLike, *, X_unlabelled: ArrayLike | None = None) -> Self:
        """Fit to `X` (rows, features) and `y` (rows,). Without `X_unlabelled`, `X` stands in for it."""
        rows = as_csr(validate_data(self, X, accept_sparse="csr", dtype=np.float32))
        self.classes_, y01 = encode_labels(y, n_rows=rows.shape[0])
        unlabelled = rows
        if X_unlabelled is not None:
            unlabelled = as_csr(
                check_array(X_unlabelled, accept_sparse="csr", dtype=np.float32, input_name="X_unlabelled")
            )
            if unlabelled.shape[1] != rows.shape[1]:
                raise ValueError(
                    f"X_unlabelled has {unlabelled.shape[1]} features, but X has {rows.shape[1]}."
                )
        self._fit(rows, y01, unlabelled)
        return self

    def _fit(self, X: Matrix, y: NDArray[np.int64], X_unlabelled: Matrix) -> None:
        """`y` holds 0 and 1. The matrices may share memory with the caller's: do not write to them."""
        raise NotImplementedError

    def _check(self, X: ArrayLike) -> Matrix:
        """Rows given after fitting, checked against the fitted width."""
        check_is_fitted(self)
        return as_csr(validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        # Set on transformers too, as it is how scikit-learn is told that y has two classes.
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def encode_labels(y: ArrayLike | None, *, n_rows: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The two classes in sorted order, and each row's index among them."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    labels = column_or_1d(y, warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"There are {len(labels)} labels for {n_rows} rows.")
    labels = check_array(labels, ensure_2d=False, dtype=None, input_name="y")
    try:
        check_classification_targets(labels)
    except TypeError as error:
        raise ValueError("y mixes labels of different types, or has missing ones.") from error
    classes, y01 = np.unique(labels, return_inverse=True)
    if len(classes) == 1:
        raise ValueError(f"y holds only one class, {classes.tolist()[0]!r}; two are needed.")
    if len(classes) > 2:
        raise ValueError(f"Only binary classification is supported, but y holds {len(classes)} classes.")
    return classes, y01.astype(np.int64)


def spread(n: int, at_most: int) -> NDArray[np.int64]:
    """Up to `at_most` evenly spaced indices below `n`."""
    return np.linspace(0, n - 1, min(n, at_most)).round().astype(np.int64)
