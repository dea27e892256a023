"""Bootstrap resamples of the test rows, the same for every method."""

import numpy as np


def bootstrap_weights(n_rows: int, groups: np.ndarray | None, n_replicates: int) -> np.ndarray:
    """How often each row is drawn: (rows, 1 + replicates). Column 0 is the rows as they are.

    Rows of one group are drawn together.
    """
    group_of = np.arange(n_rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    n_groups = group_of.max() + 1
    # RandomState's stream is frozen, so replicates stored by any version pair with new ones.
    random = np.random.RandomState(0)
    weights = np.ones((1 + n_replicates, n_rows), dtype=np.uint8)
    for replicate in weights[1:]:
        replicate[:] = np.bincount(random.randint(n_groups, size=n_groups), minlength=n_groups)[group_of]
    return np.ascontiguousarray(weights.T)
