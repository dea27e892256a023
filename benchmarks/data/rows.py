"""What a recipe hands over: every row of a dataset, as it was read."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.errors import UserError

# Copies of one dataset differ by a few rows. A count further off than this share is another dataset's.
COUNT_TOLERANCE = 0.01


@dataclass(kw_only=True)
class Rows:
    X: Any = None  # an ndarray or CSR, with NaN where a value is missing; None for labels or texts alone
    Y: Any  # CSR, rows × labels. Of a binary task, 0 or 1 for each row, never read on unlabelled ones
    label_names: list[str] = field(default_factory=list)
    texts: Iterable[str] | None = None  # one a row, read once; their vectors will follow X's columns
    pictures: list[Any] | None = None  # in place of texts: a `Picture` a row, or None where it is missing
    groups: np.ndarray | None = None
    # Train, validation and test; of a binary task, train, test and unlabelled. A multi-label recipe
    # gives one only if its files fix it, and may leave out validation.
    split: tuple[np.ndarray, ...] = ()
    only_shared_labels: bool = False  # as the key `shared_labels`
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what may spoil a result; shown before training
    # A network's outputs differ in their last digits between machines. Such features are
    # fingerprinted by this hash of the network's inputs and settings.
    made_from: str | None = None
    embedder: dict[str, np.ndarray] | None = None  # the state of the encoder, for a model
    columns: dict[str, Any] = field(default_factory=dict)  # of a file; see `Dataset.columns`


def labelled(Y: sparse.csr_array) -> np.ndarray:
    """A mask of the rows that have a label."""
    return Y.sum(axis=1) > 0


def side_by_side(X: Any, vectors: Any) -> Any:
    """The columns of X, if it has any, and then those of `vectors`."""
    if X is None or not X.shape[1]:
        return vectors
    if sparse.issparse(X) or sparse.issparse(vectors):
        return sparse.hstack([sparse.csr_array(X), sparse.csr_array(vectors)], format="csr")
    return np.hstack([X, vectors])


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
