"""ML-kNN's search: each validation row's nearest training rows."""

from collections.abc import Callable
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from baselines._solvers.neighbours import nearest
from baselines._solvers.scaling import Scaling

from ..inputs import Input
from ..remote import given_threads
from ..timing import Side
from .quality import of_scores

K = 30


def ours(data: Input) -> Side:
    return _side(data, lambda rows, queries: nearest(queries, rows.T.tocsr(), K))


def brute_force(data: Input) -> Side:
    index = NearestNeighbors(n_neighbors=K, algorithm="brute", n_jobs=given_threads())
    return _side(data, lambda rows, queries: index.fit(rows).kneighbors(queries, return_distance=False))


def _side(data: Input, search: Callable[[Any, Any], np.ndarray]) -> Side:
    X, Y, X_val, Y_val = data.multilabel()
    scaling = Scaling(X)
    rows, queries = scaling(X), scaling(X_val)
    return Side(
        lambda: search(rows, queries),
        lambda found: of_scores(Y_val, reduce(add, (Y[column] for column in found.T)).toarray() / K),
    )
