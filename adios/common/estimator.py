"""The base class of every multi-label method."""

from collections.abc import Iterator
from numbers import Integral
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from adios.common.arrays import Labels, Matrix, Scores, as_csr, as_labels, batches
from adios.common.metrics import f1_counts, f1_from_counts, objective, row_precisions
from adios.common.soundness import require, require_array, require_type
from adios.common.thresholds import CHOSEN_ON_VALIDATION, Thresholds, check_rule, fit_rule

HELD_OUT_SHARE = 0.2


class MultiLabelEstimator(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier that scores every label and thresholds the scores.

    A subclass writes `__init__`, which only stores its arguments, `_fit` and `_scores`. Their input is
    already checked: X is a float32 array or `csr_array`, and Y a float32 `csr_array` of ones. One that
    needs validation rows sets `needs_validation` and writes `_fit_with_validation` in place of `_fit`.
    Fitting may set `fit_details_`, a dict of JSON values that goes into the run record.

    Attributes of the class
    -----------------------
    search_space : for each parameter, the values that tuning may try.
    display_name : the method's name in tables. If empty, they use its name on the command line.
    citation : the paper that describes it.
    gives_probabilities : whether each score is the probability of its label, which offers `predict_proba`.
    threshold : the rule that turns scores into labels: "frequency", "tuned", "adaptive" or "fixed". Every
        built-in method makes it a parameter, and yours may.
    """

    search_space: ClassVar[dict[str, list[Any]]] = {}
    display_name: ClassVar[str] = ""
    citation: ClassVar[str] = ""
    gives_probabilities: ClassVar[bool] = False
    needs_validation: ClassVar[bool] = False
    threshold: str = "frequency"

    def _fit(self, X: Matrix, Y: Labels) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _fit(X, Y).")

    def _fit_with_validation(self, X: Matrix, Y: Labels, X_val: Matrix, Y_val: Labels) -> None:
        self._fit(X, Y)

    def _scores(self, X: Matrix) -> Scores:
        """Scores of shape (rows, labels) for one batch of rows, on a probability-like scale."""
        raise NotImplementedError(f"{type(self).__name__} must define _scores(X).")

    def _check_arrays(self, n_features: int, n_labels: int) -> None:
        """Raise an error if what a file held would mislead `_scores`. Write it where `_scores` is written.

        It is needed wherever `_scores` hands arrays to compiled code that checks no bounds.
        """

    def _threshold_layers(self) -> NDArray[np.integer]:
        """Number each label's group from 0. The adaptive rule fits one regression a group."""
        return np.zeros(len(self.classes_), dtype=np.intp)

    def fit(self, X: Any, y: Any, *, X_val: Any = None, Y_val: Any = None) -> Self:
        """Fit the model and its thresholds to X (rows, features) and y (rows, labels), dense or sparse.

        If the method or its threshold rule needs validation rows and gets none, a fifth are held out. Where
        only the rule needs them, the model is then fitted again, to all the rows.
        """
        check_rule(self.threshold)
        self.__dict__.pop("thresholds_", None)  # a refit that fails must not look fitted
        train = self._check_rows(X, y, reset=True)
        validation = self._check_validation(X_val, Y_val)
        if validation is None and self.needs_validation:
            train, validation = self._hold_out(*train)

        if validation is not None:
            self._fit_with_validation(*train, *validation)
            thresholds = self._fit_rule(self.threshold, train, validation)
        elif self.threshold in CHOSEN_ON_VALIDATION:
            kept, held = self._hold_out(*train)
            self._fit(*kept)
            thresholds = self._fit_rule(self.threshold, kept, held)
            self._fit(*train)
        else:
            self._fit(*train)
            thresholds = self._fit_rule(self.threshold, train, None)
        self.thresholds_ = thresholds
        return self

    def fit_thresholds(
        self, rule: str, X: Any, y: Any, *, X_val: Any = None, Y_val: Any = None
    ) -> Thresholds:
        """Fit another rule to this model, which is left unchanged. X and y are its training rows."""
        check_is_fitted(self)
        return self._fit_rule(rule, self._check_rows(X, y), self._check_validation(X_val, Y_val))

    def decision_function(self, X: Any) -> Scores:
        """Scores of shape (rows, labels), with the labels in the order of Y's columns."""
        check_is_fitted(self)
        return np.concatenate([scores for _, scores in self._score_batches(self._check_features(X))])

    @available_if(lambda self: self.gives_probabilities)
    def predict_proba(self, X: Any, **options: Any) -> Scores:
        """Each label's probability, of shape (rows, labels). `options` are those of `decision_function`."""
        return self.decision_function(X, **options).clip(0, 1)  # Rounding can take a mean just past 1.

    def predict(self, X: Any) -> NDArray[np.int64]:
        """0 and 1, of shape (rows, labels)."""
        return np.concatenate([predicted for _, _, predicted in self.predict_batches(X)], dtype=np.int64)

    def predict_batches(self, X: Any) -> Iterator[tuple[slice, Scores, NDArray[np.bool_]]]:
        """Yield `(rows, scores, predicted)` for consecutive rows, in memory that does not grow with X."""
        check_is_fitted(self)
        return self._predict_batches(self._check_features(X))

    def score(self, X: Any, y: Any) -> float:
        """The mean of macro-F1, micro-F1 and P@5, which is what tuning maximises."""
        check_is_fitted(self)
        X, Y = self._check_rows(X, y)
        counts, precision = np.zeros((3, Y.shape[1]), dtype=np.int64), 0.0
        for rows, scores, predicted in self._predict_batches(X):
            counts += f1_counts(Y[rows], predicted)
            precision += row_precisions(Y[rows], scores, [5]).sum()
        macro, micro = f1_from_counts(*counts).mean(), f1_from_counts(*counts.sum(axis=1))
        return float(objective(macro, micro, precision / Y.shape[0]))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to exactly this path, whole or not at all, as arrays and JSON."""
        from adios.common import saving

        saving.save(self, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a saved model of this class or a subclass. It predicts on the CPU, wherever it was trained."""
        from adios.common import saving

        with saving.opened(path, "model" if cls is MultiLabelEstimator else cls.__name__) as file:
            return file.model(cls)

    def _check_loaded(self) -> None:
        if not self.__sklearn_is_fitted__():
            return
        require_array(self.classes_, (None,), np.integer)
        require_type(self.n_features_in_, Integral)
        sizes = self.n_features_in_, len(self.classes_)
        require(min(sizes) > 0, "it has no features or no labels")
        require_type(self.thresholds_, Thresholds)
        self.thresholds_.check(*sizes)
        # A subclass that scores in a way of its own may keep other arrays than its parent does.
        scorer: Any = next(cls for cls in type(self).__mro__ if "_scores" in vars(cls))
        if "_check_arrays" in vars(scorer):
            scorer._check_arrays(self, *sizes)

    def _fit_rule(
        self, rule: str, train: tuple[Matrix, Labels], validation: tuple[Matrix, Labels] | None
    ) -> Thresholds:
        return fit_rule(rule, self._score_batches, train, validation, self._threshold_layers())

    def _predict_batches(self, X: Matrix) -> Iterator[tuple[slice, Scores, NDArray[np.bool_]]]:
        for rows, scores in self._score_batches(X):
            yield rows, scores, self.thresholds_.predict(X[rows], scores)

    def _score_batches(self, X: Matrix) -> Iterator[tuple[slice, Scores]]:
        for rows in batches(X.shape[0], len(self.classes_)):
            found: Any = self._scores(X[rows])
            scores = np.ascontiguousarray(found.toarray() if sparse.issparse(found) else found, np.float32)
            expected = (rows.stop - rows.start, len(self.classes_))
            if scores.shape != expected:
                raise ValueError(
                    f"{type(self).__name__}._scores returned shape {scores.shape}, not {expected}."
                )
            if not np.isfinite(scores).all():
                raise ValueError(f"{type(self).__name__}._scores returned NaN or infinity.")
            yield rows, scores

    def _check_features(self, X: Any, *, name: str = "X", reset: bool = False) -> Matrix:
        checked = check_array(
            X, accept_sparse="csr", dtype=np.float32, order="C", ensure_all_finite=False, input_name=name
        )
        if sparse.issparse(checked):
            checked = as_csr(checked)
        values = checked.data if sparse.issparse(checked) else checked
        if not np.isfinite([values.min(initial=0), values.max(initial=0)]).all():  # no mask as large as X
            raise ValueError(f"{name} contains NaN, infinity or a value too large for float32.")
        if name != "X" and checked.shape[1] != self.n_features_in_:
            raise ValueError(f"{name} has {checked.shape[1]} features, but X has {self.n_features_in_}.")
        validate_data(self, X, reset=reset, skip_check_array=True)  # the number and names of the features
        return checked

    def _check_rows(self, X: Any, Y: Any, *, suffix: str = "", reset: bool = False) -> tuple[Matrix, Labels]:
        if Y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        X, Y = self._check_features(X, name=f"X{suffix}", reset=reset), as_labels(Y, f"Y{suffix}")
        if X.shape[0] != Y.shape[0]:
            raise ValueError(f"X{suffix} has {X.shape[0]} rows but Y{suffix} has {Y.shape[0]}.")
        if reset:
            self.classes_ = np.arange(Y.shape[1])
        if Y.shape[1] != len(self.classes_):
            raise ValueError(
                f"Y{suffix} has {Y.shape[1]} labels, but the training rows have {len(self.classes_)}."
            )
        return X, Y

    def _check_validation(self, X_val: Any, Y_val: Any) -> tuple[Matrix, Labels] | None:
        if (X_val is None) != (Y_val is None):
            raise ValueError("Pass both X_val and Y_val, or neither.")
        return None if X_val is None else self._check_rows(X_val, Y_val, suffix="_val")

    def _hold_out(self, X: Matrix, Y: Labels) -> tuple[tuple[Matrix, Labels], tuple[Matrix, Labels]]:
        if X.shape[0] < 2:
            raise ValueError(
                "Cannot hold out validation rows from 1 sample: pass more rows, or X_val and Y_val."
            )
        order = check_random_state(getattr(self, "random_state", 0)).permutation(X.shape[0])
        held, kept = map(np.sort, np.split(order, [max(1, int(HELD_OUT_SHARE * len(order)))]))
        return (X[kept], Y[kept]), (X[held], Y[held])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "thresholds_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output, tags.target_tags.single_output = True, False
        tags.classifier_tags.multi_label, tags.classifier_tags.multi_class = True, False
        return tags
