"""Rows with the same input. A copy of a test row among the training rows would flatter every score."""

import itertools
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from benchmarks.data.audit import row_digests

FEWEST_DISTINCT = 5  # The fewest that fill five folds.
# An input that is on more rows than both of these is a category, and would swamp one part of a split.
COMMON_SHARE, COMMON_COUNT = 0.1, 10


def row_codes(X: Any) -> np.ndarray:
    """A number for each row, the same for equal rows. A row without any value equals no other."""
    codes = np.unique(row_digests(X), return_inverse=True)[1]
    if sparse.issparse(X):
        return codes
    return np.where(np.isnan(X).all(axis=1), len(codes) + np.arange(len(codes)), codes)


def input_codes(inputs: Sequence[Hashable]) -> np.ndarray:
    """The same for texts, in any case and spacing, or pictures. An empty one is missing, and equals none."""
    plain = (" ".join(one.lower().split()) if isinstance(one, str) else one for one in inputs)
    firsts: dict[Hashable, int] = {}
    return np.array([firsts.setdefault(one, row) if one else row for row, one in enumerate(plain)])


def by_nature(X: Any, coding: dict[str, Any] | None = None) -> bool:
    """Whether the columns' values allow no more different rows than there are rows, so that rows must repeat.

    `coding` is as in `Dataset.columns`: it says which runs of features were one column of categories.
    """
    widths = [len(kind) if isinstance(kind, list) else 1 for kind in (coding or {}).values()]
    if sparse.issparse(X) and not widths:
        X = X[:, np.unique(X.indices)]  # Millions of columns may be empty.
    combinations = 1
    for start, stop in itertools.pairwise(np.cumsum([0, *(widths or [1] * X.shape[1])])):
        combinations *= len(np.unique(row_digests(X[:, start:stop])))
        if combinations > X.shape[0]:
            return False
    return True


def copies(codes: np.ndarray) -> np.ndarray | None:
    """`codes`, without the repeats of an input that is too common to keep together. None if none is left."""
    _, codes, counts = np.unique(codes, return_inverse=True, return_counts=True)
    is_common = counts > max(COMMON_SHARE * len(codes), COMMON_COUNT)
    if len(counts) < FEWEST_DISTINCT or (counts[~is_common] == 1).all():
        return None
    return np.where(is_common[codes], len(counts) + np.arange(len(codes)), codes)


def joined(codes: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """Groups within which rows agree in either, directly or through other rows."""
    if groups is None:
        return codes
    first = codes.max() + 1
    ends = first + np.unique(groups, return_inverse=True)[1]
    links = sparse.coo_array((np.ones(len(codes)), (codes, ends)), shape=(ends.max() + 1,) * 2)
    return connected_components(links, directed=False)[1][codes]


def counted(codes: np.ndarray, train: np.ndarray, test: np.ndarray) -> dict[str, int]:
    """By their names in an audit."""
    return {
        "duplicate_rows": len(codes) - len(np.unique(codes)),
        "test_rows_in_train": int(np.isin(codes[test], codes[train]).sum()),
    }
