"""Fixed splits. Seeds vary the methods, never these."""

from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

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


def stratified_split(Y: Any, groups: np.ndarray | None, *, cuts: Collection[float] = CUTS) -> Split:
    """Iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011), of whole groups.

    The label with the fewest rows left goes first, and each of its groups to the part that most lacks it.
    """
    n_rows = Y.shape[0]
    codes = np.arange(n_rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(codes)
    if len(sizes) <= len(cuts):
        raise UserError(f"Cannot split {len(sizes)} group(s) of rows into {len(cuts) + 1} parts.")
    order = shuffled(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]  # The small ones come last, to even things out.
    codes, sizes = np.argsort(order)[codes], sizes[order]
    counts = sparse.csr_array((np.ones(n_rows), (codes, np.arange(n_rows)))) @ Y
    by_label, left = counts.tocsc(), counts.sum(axis=0)
    shares = np.diff([0, *cuts, 1])
    lacking, room, part_of = np.outer(shares, left), shares * n_rows, np.full(len(sizes), -1)

    def place(group: Any, part: Any) -> None:
        own = slice(counts.indptr[group], counts.indptr[group + 1])
        lacking[part, counts.indices[own]] -= counts.data[own]
        left[counts.indices[own]] -= counts.data[own]
        room[part] -= sizes[group]
        part_of[group] = part

    while left.any():
        label = np.where(left > 0, left, np.inf).argmin()
        holders = by_label.indices[by_label.indptr[label] : by_label.indptr[label + 1]]
        for group in holders[part_of[holders] < 0]:
            # Rounded, so that equal shares tie whatever their last bits.
            place(group, np.lexsort((room.round(6), lacking[:, label].round(6)))[-1])
    for group in np.flatnonzero(part_of < 0):
        place(group, room.round(6).argmax())
    rows = shuffled(n_rows)
    return tuple(rows[part_of[codes[rows]] == part] for part in range(len(shares)))


def split_used(
    used: np.ndarray, groups: np.ndarray | None = None, *, Y: Any = None, cuts: Collection[float] = CUTS
) -> Split:
    """Split the rows where `used` is true, leaving the others out. With labels `Y`, it is stratified."""
    rows = np.flatnonzero(used)
    groups = None if groups is None else groups[rows]
    if Y is not None:
        parts = stratified_split(Y[rows], groups, cuts=cuts)
    else:
        parts = shuffled_split(len(rows), cuts=cuts) if groups is None else grouped_split(groups, cuts=cuts)
    return tuple(rows[part] for part in parts)


def split_rows(used: np.ndarray, groups: np.ndarray | None, entry: Entry, *, Y: Any = None) -> Split:
    """Train, validation and test among the `used` rows: by the entry's `test_rows` or `fold`."""
    if "test_rows" not in entry:
        return rotated(used, groups, *entry.get("fold", (0, 5)), Y=Y)
    is_test = given_test(entry, len(used))
    return (*split_used(used & ~is_test, groups, Y=Y, cuts=[0.8]), np.flatnonzero(used & is_test))


def given_test(entry: Entry, n_rows: int) -> np.ndarray:
    """A mask of the entry's `test_rows`."""
    start, stop = entry["test_rows"]
    if not start < stop <= n_rows:
        raise UserError(f"`test_rows` runs from {start:,} to {stop:,}, but there are {n_rows:,} rows.")
    return np.isin(np.arange(n_rows), np.arange(start, stop))


def consecutive(sizes: list[int]) -> Split:
    """The row numbers of parts that lie one after another."""
    return tuple(np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]))


def rotated(used: np.ndarray, groups: np.ndarray | None, fold: int, folds: int, *, Y: Any = None) -> Split:
    """One of `folds` splits in which each row is tested once. Fold 0 of five is the single split."""
    cut = partial(split_used, groups=groups, Y=Y)
    if folds < 5:  # A whole piece for validation would leave too few rows to train on.
        test = cut(used, cuts=np.arange(1, folds) / folds)[fold - 1]
        return (*cut(_without(used, test), cuts=[0.75]), test)
    if Y is not None:  # All at once, since a piece that is cut again may lack a rare label's rows.
        pieces = list(cut(used, cuts=np.arange(1, folds) / folds))
    else:
        first = cut(used, cuts=[(folds - 2) / folds, (folds - 1) / folds])
        if fold == 0:
            return first
        others = _without(used, np.concatenate(first[1:]))
        pieces = [*cut(others, cuts=np.arange(1, folds - 2) / (folds - 2)), *first[1:]]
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
