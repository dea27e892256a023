"""The thresholds of the authors' `models.py`: a ridge regression of each row's best cut, for each layer."""

import numpy as np
from numpy.typing import NDArray

from adios.common.arrays import Labels, Matrix
from adios.common.ridge import Ridge
from adios.common.thresholds import ScoreBatches, Thresholds, best_row_cuts

PENALTIES = np.logspace(-3, 3, 10).tolist()


def regressed_cuts(
    score: ScoreBatches,
    train: tuple[Matrix, Labels],
    validation: tuple[Matrix, Labels],
    layers: NDArray[np.integer],
) -> Thresholds:
    """The penalty has the best R² on the first layer's validation rows. They keep it for the second."""
    path = Ridge(train[0]).path(_row_cuts(score, *train, layers), PENALTIES)
    wanted = _row_cuts(score, *validation, layers)[:, 0]
    errors = [
        np.square(validation[0] @ weights[:, 0] + offsets[0] - wanted).sum() for weights, offsets in path
    ]
    best = int(np.argmin(errors))
    weights, offsets = path[best]
    return Thresholds(offsets[layers], weights, layers, {"penalty": PENALTIES[best]})


def _row_cuts(score: ScoreBatches, X: Matrix, Y: Labels, layers: NDArray[np.integer]) -> NDArray[np.float64]:
    cuts = np.empty((X.shape[0], layers.max() + 1))
    for rows, scores in score(X):
        for layer in range(cuts.shape[1]):
            truth, member = Y[rows], layers == layer
            found = best_row_cuts(truth, scores, member)
            # They never try to predict nothing, so a row without labels here is cut below its best one.
            is_empty = truth @ member == 0
            padded = np.pad(scores[is_empty][:, member], [(0, 0), (1, 0)])
            found[is_empty] = np.partition(padded, -2, axis=1)[:, -2:].mean(axis=1)
            cuts[rows, layer] = found
    return cuts
