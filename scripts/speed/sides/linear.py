"""One logistic regression a label. Both sides scale the rows, share C, and fit no thresholds."""

from typing import Any

import numpy as np
from joblib import parallel_config
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from baselines._solvers.scaling import Scaling
from baselines.br import BinaryRelevance

from ..inputs import Input
from ..remote import given_threads
from ..timing import Side
from .quality import of_scores


def ours(data: Input) -> Side:
    X, Y, X_val, Y_val = data.multilabel()
    model = BinaryRelevance()
    model.threshold = "fixed"
    return Side(lambda: model.fit(X, Y), lambda fitted: of_scores(Y_val, fitted.decision_function(X_val)))


def one_vs_rest(data: Input) -> Side:
    X, Y, X_val, Y_val = data.multilabel()
    # LIBLINEAR's dual solver, at LIBLINEAR's own tolerance, is faster here than scikit-learn's default.
    regression = LogisticRegression(
        C=BinaryRelevance().C, solver="liblinear", dual=True, tol=0.1, random_state=0
    )

    def fit() -> tuple[Scaling, Any]:
        scaling = Scaling(X)
        model = OneVsRestClassifier(regression, n_jobs=given_threads())
        # LIBLINEAR releases the GIL, and threads keep all the memory in the process that is measured.
        with parallel_config(backend="threading"):
            return scaling, model.fit(scaling(X).astype(np.float64), Y.astype(np.int32))

    def judge(fitted: tuple[Scaling, Any]) -> dict[str, float]:
        scaling, model = fitted
        return of_scores(Y_val, model.predict_proba(scaling(X_val)))

    return Side(fit, judge)
