"""scikit-learn's own estimator checks.

Most of them fit on a vector of class names, which a multi-label estimator refuses. So they run on a
subclass that turns such a target into one column for each class, and changes nothing else.
"""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from adios import ADIOSClassifier
from baselines.mlp import MLP
from baselines.mlp_matched import MatchedMLP

ONE_CLASS_A_ROW = "Expects one class name for each row, where predict gives a matrix of 0 and 1."
NOT_A_MATRIX = "Expects its own wording for a bad vector target; any Y but a matrix of 0 and 1 is refused."
EXCEPTIONS = {
    "check_classifiers_classes": ONE_CLASS_A_ROW,
    "check_classifiers_one_label": ONE_CLASS_A_ROW,
    "check_classifiers_train": ONE_CLASS_A_ROW,
    "check_decision_proba_consistency": ONE_CLASS_A_ROW,
    "check_estimator_sparse_array": ONE_CLASS_A_ROW,
    "check_estimator_sparse_matrix": ONE_CLASS_A_ROW,
    "check_classifier_not_supporting_multiclass": NOT_A_MATRIX,
    "check_classifiers_regression_target": NOT_A_MATRIX,
    "check_supervised_y_no_nan": NOT_A_MATRIX,
    "check_classifier_multioutput": "Expects predictions to be the scores' signs; the cuts are learnt.",
    "check_classifiers_multilabel_output_format_predict": "Expects Y's type; predict gives int64.",
    "check_methods_sample_order_invariance": "Its tolerance, 1e-7, is finer than float32's rounding.",
}


def indicators(y):
    if y is None:
        return None
    y = np.asarray(y)
    return y if y.ndim == 2 and y.shape[1] > 1 else y.reshape(-1, 1) == np.unique(y)


class TakesClassNames:
    def fit(self, X, y):
        return super().fit(X, indicators(y))

    def score(self, X, y):
        return super().score(X, indicators(y))


class CheckedADIOS(TakesClassNames, ADIOSClassifier):
    pass


class CheckedMLP(TakesClassNames, MLP):
    pass


class CheckedMatchedMLP(TakesClassNames, MatchedMLP):
    pass


SMALL = {"hidden": 8, "max_epochs": 1, "device": "cpu"}


@parametrize_with_checks([CheckedADIOS(h0=4, **SMALL)], expected_failed_checks=lambda estimator: EXCEPTIONS)
def test_adios(estimator, check):
    check(estimator)


@pytest.mark.slow  # They differ from ADIOS only in their list of layers.
@parametrize_with_checks(
    [CheckedMLP(**SMALL), CheckedMatchedMLP(h0=4, **SMALL)],
    expected_failed_checks=lambda estimator: EXCEPTIONS,
)
def test_the_flat_networks(estimator, check):
    check(estimator)
