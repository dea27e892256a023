"""Recovering labels from the validation rows' predicted codes, by the non-negative Lasso."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.linear_model import Lasso
from sklearn.utils import gen_batches

from baselines._solvers.decoding import CHUNK_ROWS, decode_lasso
from baselines._solvers.threads import map_threads
from baselines.mlcs import MLCS

from ..inputs import Input
from ..timing import Side
from .quality import of_scores

CODE_SIZE = 50  # The paper's, on Delicious.
PEER_TOLERANCE = 1e-3  # Looser than its default, so faster, and enough to reach our objective.


def ours(data: Input) -> Side:
    return _side(data, _decode)


def lasso(data: Input) -> Side:
    return _side(data, _decode_with_scikit_learn)


def _decode(model: MLCS, codes: np.ndarray) -> np.ndarray:
    return decode_lasso(model.gram_, codes @ model.projection_, penalty=model.penalty_)


def _decode_with_scikit_learn(model: MLCS, codes: np.ndarray) -> np.ndarray:
    projection = np.asfortranarray(model.projection_)
    settings = {"positive": True, "fit_intercept": False, "copy_X": False, "tol": PEER_TOLERANCE}

    def decode(rows: slice) -> np.ndarray:
        solver = Lasso(model.penalty_ / len(projection), precompute=model.gram_, **settings)
        return solver.fit(projection, codes[rows].T, check_input=False).coef_

    # Its coordinate descent releases the GIL, so it gets the same threads as ours.
    return np.vstack(list(map_threads(decode, gen_batches(len(codes), CHUNK_ROWS))))


def _side(data: Input, decode: Callable[[MLCS, np.ndarray], np.ndarray]) -> Side:
    X, Y, X_val, Y_val = data.multilabel()
    model = MLCS(n_components=CODE_SIZE, random_state=0)
    model.threshold = "fixed"
    model.fit(X, Y)
    codes = np.asarray(model.scaling_(X_val) @ model.weights_ + model.intercepts_, dtype=np.float32)

    def judge(labels: np.ndarray) -> dict[str, float]:
        errors = labels.astype(np.float64) @ model.projection_.T - codes
        objective = np.square(errors).sum() / 2 + model.penalty_ * labels.sum(dtype=np.float64)
        return {"objective": float(objective / len(codes)), "p@5": of_scores(Y_val, labels)["p@5"]}

    return Side(partial(decode, model, codes), judge)
