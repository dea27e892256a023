"""Shares of the training rows."""

import numpy as np

from benchmarks.data.store import Part


def share_of(train: Part, fraction: float, seed: int) -> Part:
    """A random share of the rows. For one seed, a smaller share lies inside a larger one."""
    if fraction == 1:
        return train
    n_rows = train.Y.shape[0]
    rows = np.sort(np.random.RandomState(seed).permutation(n_rows)[: max(2, int(fraction * n_rows))])
    return Part(None if train.X is None else train.X[rows], train.Y[rows], None, train.rows[rows])
