"""napkinXC, on rows scaled as ours are. Its fit includes writing the model, which it cannot leave out."""

from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from napkinxc.models import BR, PLT
from scipy import sparse

from baselines._solvers.scaling import Scaling
from baselines.br import BinaryRelevance

from ..inputs import Input
from ..remote import given_threads
from ..timing import Side
from .quality import of_scores

TOP_K = 200  # It returns Python lists. Far fewer labels than this pass a row's best cut.


def br(data: Input) -> Side:
    # napkinXC 0.7.2's BR never predicts label 0, so that number is left unused.
    return _side(data, BR, first_label=1, liblinear_c=BinaryRelevance().C)


def plt(data: Input) -> Side:
    return _side(data, PLT, seed=0)


def _side(data: Input, model_class: Any, *, first_label: int = 0, **settings: Any) -> Side:
    X, Y, X_val, Y_val = data.multilabel()
    shape = (Y.shape[0], first_label + Y.shape[1])
    labels = sparse.csr_matrix((Y.data, first_label + Y.indices, Y.indptr), shape=shape)
    folder = TemporaryDirectory(prefix="napkinxc-")

    def fit() -> tuple[Scaling, Any]:
        scaling, model = Scaling(X), model_class(folder.name, threads=given_threads(), **settings)
        model.fit(sparse.csr_matrix(scaling(X)), labels)
        return scaling, model

    def judge(fitted: tuple[Scaling, Any]) -> dict[str, float]:
        scaling, model = fitted
        scores = np.zeros((Y_val.shape[0], shape[1]), dtype=np.float32)
        for row, pairs in enumerate(model.predict_proba(sparse.csr_matrix(scaling(X_val)), top_k=TOP_K)):
            for label, probability in pairs:
                scores[row, label] = probability
        return of_scores(Y_val, scores[:, first_label:])

    return Side(fit, judge)
