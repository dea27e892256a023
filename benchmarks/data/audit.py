"""What in a dataset can flatter, spoil or explain a result."""

import hashlib
import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import minimum_spanning_tree

_BATCH_VALUES = 2**21
_MOST_LABELS = 1000  # Of the dependence, which takes a table of every pair.


def audit(parts: Mapping[str, tuple[Any, Any]]) -> dict[str, Any]:
    """Counts over named parts, each (X, Y). Y is a label matrix, one class a row, or None.

    unlabelled_rows     rows of a label matrix with no label on
    constant_columns    features with the same value in every row of every part
    labels_absent       for each part that has a Y, the labels or classes that none of its rows has
    duplicate_rows      rows whose features repeat an earlier row's, in any part
    test_rows_in_train  rows of "test" whose features are those of a row of "train"

    A count is None where the features or the parts that it needs are not there.
    """
    labels = {name: Y for name, (_, Y) in parts.items() if Y is not None}
    features = {name: X for name, (X, _) in parts.items() if X is not None and X.shape[1]}
    if any(map(sparse.issparse, features.values())):
        features = {name: sparse.csr_matrix(X) for name, X in features.items()}
    digests = {name: row_digests(X) for name, X in features.items()}
    duplicates = leaked = None
    if digests:
        every = np.concatenate(list(digests.values()))
        duplicates = len(every) - len(np.unique(every))
    if {"train", "test"} <= digests.keys():
        leaked = int(np.isin(digests["test"], digests["train"]).sum())
    return {
        "unlabelled_rows": sum(int((_counts(Y, axis=1) == 0).sum()) for Y in labels.values() if Y.ndim == 2),
        "constant_columns": _constant_columns(list(features.values())) if features else None,
        "labels_absent": _labels_absent(labels),
        "duplicate_rows": duplicates,
        "test_rows_in_train": leaked,
    }


def label_dependence(Y: Any) -> float:
    """The share of the labels' entropy that their best tree explains (Chow and Liu 1968), beyond chance.

    It is near 0 for independent labels, and near 1 where many are copies of one. Rare labels coincide by
    luck, so chance is the same measure with each label dealt to random rows.
    """
    n_rows, counts = Y.shape[0], _counts(Y, axis=0)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_LABELS]
    real, counts = sparse.csc_array(Y != 0, dtype=np.int32)[:, commonest], counts[commonest]
    random, dealt = np.random.default_rng(0), real.copy()
    dealt.indices[:] = np.concatenate([random.choice(n_rows, count, replace=False) for count in counts])
    entropies = special.entr(counts / n_rows) + special.entr(1 - counts / n_rows)

    def explained(labels: sparse.csc_array) -> float:
        both = (labels.T @ labels).toarray()
        first, second = counts[:, None] - both, counts - both
        joint = sum(special.entr(n / n_rows) for n in (both, first, second, n_rows - both - first - second))
        information = entropies[:, None] + entropies - joint
        # As a sparse matrix, since SciPy takes a dense one's small weights for missing edges.
        return -minimum_spanning_tree(sparse.csr_array(np.triu(-information, 1))).sum()

    chance = explained(dealt)
    room = entropies.sum() - chance
    return round(float((explained(real) - chance) / room), 6) if room > 0 else 0.0


def _counts(Y: Any, *, axis: int) -> np.ndarray:
    return np.asarray((Y != 0).sum(axis=axis)).ravel()


def _labels_absent(labels: dict[str, Any]) -> dict[str, int]:
    classes = {name: set(np.unique(y).tolist()) for name, y in labels.items() if y.ndim == 1}
    every = set().union(*classes.values())
    return {
        name: len(every - classes[name]) if name in classes else int((_counts(Y, axis=0) == 0).sum())
        for name, Y in labels.items()
    }


def row_digests(X: Any) -> np.ndarray:
    """64 bits a row: among ten million rows, a false match has a chance of three in a million."""
    digests, step = bytearray(), max(1, _BATCH_VALUES * X.shape[0] // max(X.size, 1))
    for start in range(0, X.shape[0], step):
        batch = X[start : start + step].astype(np.float32)  # A copy, in which equal rows get equal bytes.
        if sparse.issparse(batch):
            batch.sum_duplicates()
            batch.eliminate_zeros()
            entries = np.column_stack([batch.indices.astype(np.int32), batch.data.view(np.int32)])
            rows: Any = (entries[first:end] for first, end in itertools.pairwise(batch.indptr.tolist()))
        else:
            rows = np.ascontiguousarray(batch + np.float32(0))  # -0.0 + 0 is 0.0
        digests += b"".join(hashlib.sha1(row, usedforsecurity=False).digest()[:8] for row in rows)
    return np.frombuffer(digests, np.uint64)


def _constant_columns(matrices: list[Any]) -> int:
    bounds = [bound for X in matrices if X.shape[0] for bound in (X.min(axis=0), X.max(axis=0))]
    stacked = sparse.vstack(bounds).toarray() if sparse.issparse(bounds[0]) else np.vstack(bounds)
    return int((stacked == stacked[0]).all(axis=0).sum())
