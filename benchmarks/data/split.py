"""Fixed splits. Seeds vary the methods, never these."""

from collections.abc import Collection

import numpy as np

from benchmarks.data.catalogue import Entry
from benchmarks.errors import UserError

PARTS = ("train", "validation", "test")
BINARY_PARTS = ("train", "test", "unlabelled")
CUTS = (0.6, 0.8)

Split = tuple[np.ndarray, ...]


def shuffled(n: int) -> np.ndarray:
    # RandomState's stream is frozen across NumPy versions; Generator's is not.
    return np.random.RandomState(0).permutation(n)


def shuffled_split(n_rows: int, *, cuts: Collection[float] = CUTS) -> Split:
    """Row numbers of train, validation and test: one fixed shuffle, cut at 60% and 80%."""
    return tuple(np.split(shuffled(n_rows), [int(cut * n_rows) for cut in cuts]))


def grouped_split(groups: np.ndarray, *, cuts: Collection[float] = CUTS) -> Split:
    """Like `shuffled_split`, but shuffles whole groups and cuts between them, leaving no part empty."""
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) <= len(cuts):
        raise UserError(f"Cannot split {len(sizes)} group(s) of rows into {len(cuts) + 1} parts.")
    order = shuffled(len(sizes))
    rows = np.argsort(np.argsort(order)[codes], kind="stable")
    ends = np.cumsum(sizes[order])
    last_groups = [-1]
    for position, cut in enumerate(cuts):
        nearest = int(np.abs(ends - int(cut * len(rows))).argmin())
        latest = len(sizes) - 1 - (len(cuts) - position)
        last_groups.append(min(max(nearest, last_groups[-1] + 1), latest))
    return tuple(np.split(rows, ends[last_groups[1:]]))


def split_labelled(
    labelled: np.ndarray, groups: np.ndarray | None = None, *, cuts: Collection[float] = CUTS
) -> Split:
    """Split the rows where `labelled` is true, leaving the others out."""
    rows = np.flatnonzero(labelled)
    parts = shuffled_split(len(rows), cuts=cuts) if groups is None else grouped_split(groups[rows], cuts=cuts)
    return tuple(rows[part] for part in parts)


def split_rows(labelled: np.ndarray, groups: np.ndarray | None, entry: Entry) -> Split:
    """Train, validation and test among the `labelled` rows: by the entry's `test_rows` or `fold`."""
    if "test_rows" not in entry:
        return rotated(labelled, groups, *entry.get("fold", (0, 5)))
    is_test = given_test(entry, len(labelled))
    return (*split_labelled(labelled & ~is_test, groups, cuts=[0.8]), np.flatnonzero(labelled & is_test))


def given_test(entry: Entry, n_rows: int) -> np.ndarray:
    """A mask of the entry's `test_rows`."""
    start, stop = entry["test_rows"]
    if not start < stop <= n_rows:
        raise UserError(f"`test_rows` runs from {start:,} to {stop:,}, but there are {n_rows:,} rows.")
    return np.isin(np.arange(n_rows), np.arange(start, stop))


def consecutive(sizes: list[int]) -> Split:
    """The row numbers of parts that lie one after another."""
    return tuple(np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]))


def rotated(labelled: np.ndarray, groups: np.ndarray | None, fold: int, folds: int) -> Split:
    """One of `folds` splits in which each row is tested once. Fold 0 of five is the single split."""
    if folds < 5:  # A whole piece for validation would leave too few rows to train on.
        test = split_labelled(labelled, groups, cuts=np.arange(1, folds) / folds)[fold - 1]
        return (*split_labelled(_without(labelled, test), groups, cuts=[0.75]), test)
    first = split_labelled(labelled, groups, cuts=[(folds - 2) / folds, (folds - 1) / folds])
    if fold == 0:
        return first
    others = _without(labelled, np.concatenate(first[1:]))
    pieces = [*split_labelled(others, groups, cuts=np.arange(1, folds - 2) / (folds - 2)), *first[1:]]
    *train, validation, test = pieces[fold:] + pieces[:fold]
    return np.concatenate(train), validation, test


def _without(mask: np.ndarray, rows: np.ndarray) -> np.ndarray:
    mask = mask.copy()
    mask[rows] = False
    return mask


def validation_fifth(y: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """A mask over a binary task's training rows: a fifth of them by group, or else of each class."""
    mask = np.zeros(len(y), dtype=bool)
    if groups is not None:
        mask[grouped_split(groups, cuts=[0.8])[1]] = True
        return mask
    for value in (0, 1):
        rows = np.flatnonzero(y == value)
        mask[rows[shuffled_split(len(rows), cuts=[0.8])[1]]] = True
    return mask
