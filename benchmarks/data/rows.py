"""What a recipe hands over: every row of a dataset, and which rows make each part."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.split import Split
from benchmarks.errors import UserError

# Copies of one dataset differ by a few rows. A count further off than this share is another dataset's.
COUNT_TOLERANCE = 0.01


@dataclass(kw_only=True)
class MultiLabelRows:
    X: Any  # an ndarray or CSR, with NaN where a value is missing; None for labels alone
    Y: sparse.csr_array
    label_names: list[str]
    split: Split  # train, validation, test; rows without labels are in none
    groups: np.ndarray | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what may spoil a result; shown before training
    # A network's outputs differ in their last digits between machines. Such features are
    # fingerprinted by this hash of the network's inputs and settings.
    made_from: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)  # of a file; see `Dataset.columns`
    embedder: Path | None = None  # what turned its texts into features; see doc2vec.py


@dataclass(kw_only=True)
class BinaryRows:
    X: sparse.csr_array
    y: np.ndarray  # 0 or 1; never read on unlabelled rows
    split: Split  # train, test, unlabelled
    groups: np.ndarray | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what may spoil a result; shown before training


def labelled(Y: sparse.csr_array) -> np.ndarray:
    """A mask of the rows that have a label."""
    return Y.sum(axis=1) > 0


def side_by_side(X: Any, vectors: np.ndarray) -> Any:
    """The columns of X, if it has any, and then those of `vectors`."""
    if not X.shape[1]:
        return vectors
    if sparse.issparse(X):
        return sparse.hstack([X, sparse.csr_array(vectors)], format="csr")
    return np.hstack([X, vectors])


def consecutive(sizes: Sequence[int]) -> Split:
    """The row numbers of parts that lie one after another."""
    return tuple(np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]))


def keep_shared_labels(rows: MultiLabelRows) -> None:
    """Keep the labels that occur in all three parts, and the rows that still have one."""
    shared = np.all([rows.Y[part].sum(axis=0) > 0 for part in rows.split], axis=0)
    rows.Y = rows.Y[:, np.flatnonzero(shared)]
    rows.label_names = list(compress(rows.label_names, shared))
    kept = labelled(rows.Y)
    rows.split = tuple(part[kept[part]] for part in rows.split)
    rows.notes.append(f"Kept the {shared.sum():,} of {len(shared):,} labels that occur in all three parts.")


def check_counts(
    name: str, found: dict[str, int], *, expected: dict[str, int], files: list[Path]
) -> list[str]:
    """A warning for each count that is a little off. One that is far off is an error."""
    warnings = []
    for what in (what for what in found if found[what] != expected.get(what, found[what])):
        difference = f"{name} should have {expected[what]:,} {what}, but has {found[what]:,}."
        if abs(found[what] - expected[what]) > COUNT_TOLERANCE * expected[what]:
            raise UserError(
                f"{difference} Replace {', '.join(map(str, files))}, or change the dataset's `shape`."
            )
        warnings.append(difference)
    return warnings
