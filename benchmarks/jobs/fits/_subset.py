"""Learning from less: a share of the training rows, or of the true labels."""

from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.data.store import Dataset, Part


def thinned(data: Dataset, options: dict[str, Any], seed: int) -> Dataset:
    """As `train_fraction` and `missing_labels` say. The test rows stay whole.

    For one seed, what is left out at one share is left out at every harsher share too.
    """
    train, validation = data.train, data.validation
    if share := options.get("missing_labels"):
        random = np.random.RandomState([seed, 1])  # Another stream than the one that draws the rows.
        train, validation = (_with_labels_hidden(part, share, random) for part in (train, validation))
    return replace(
        data, train=_share_of(train, options.get("train_fraction", 1), seed), validation=validation
    )


def _with_labels_hidden(part: Part, share: float, random: np.random.RandomState) -> Part:
    Y = part.Y.copy()
    Y.data[random.permutation(Y.nnz)[: round(share * Y.nnz)]] = 0
    Y.eliminate_zeros()
    return replace(part, Y=Y)


def _share_of(train: Part, fraction: float, seed: int) -> Part:
    if fraction == 1:
        return train
    n_rows = train.Y.shape[0]
    rows = np.sort(np.random.RandomState(seed).permutation(n_rows)[: max(2, int(fraction * n_rows))])
    return Part(None if train.X is None else train.X[rows], train.Y[rows], None, train.rows[rows])
