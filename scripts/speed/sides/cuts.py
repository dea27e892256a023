"""The adaptive threshold rule for two layers of labels. The scores are ready, so no model is timed."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from adios.common.arrays import Labels, Matrix, Scores, batches, positives
from adios.common.metrics import f1_counts, f1_from_counts, macro_f1, micro_f1
from adios.common.ridge import Ridge
from adios.common.thresholds import PENALTIES, ScoreBatches, Thresholds, fit_rule

from ..inputs import Input
from ..timing import Side

Part = tuple[Matrix, Labels]


def ours(data: Input) -> Side:
    return _side(data, lambda *arguments: fit_rule("adaptive", *arguments))


def sorting(data: Input) -> Side:
    return _side(data, _fit_by_sorting)


def _side(data: Input, fit: Callable[[ScoreBatches, Part, Part, NDArray], Thresholds]) -> Side:
    X, Y, X_val, Y_val = data.multilabel()
    random = np.random.default_rng(0)
    layers = random.integers(2, size=Y.shape[1])
    train, validation = (_noisy(labels, random) for labels in (Y, Y_val))

    def score(features: Matrix) -> Iterator[tuple[slice, Scores]]:
        scores = train if features is X else validation
        return ((rows, scores[rows]) for rows in batches(*scores.shape))

    def judge(rule: Thresholds) -> dict[str, float]:
        predicted = rule.predict(X_val, validation)
        return {"micro_f1": micro_f1(Y_val, predicted), "macro_f1": macro_f1(Y_val, predicted)}

    return Side(lambda: fit(score, (X, Y), (X_val, Y_val), layers), judge)


def _noisy(Y: Labels, random: np.random.Generator) -> Scores:
    scores = random.standard_normal(Y.shape, np.float32)
    scores[positives(Y)] += 4
    return scores


def _fit_by_sorting(score: ScoreBatches, train: Part, validation: Part, layers: NDArray) -> Thresholds:
    (X, Y), (X_val, Y_val) = train, validation
    members, targets = [np.flatnonzero(layers == layer) for layer in (0, 1)], np.empty((X.shape[0], 2))
    for rows, scores in score(X):
        for layer, labels in enumerate(members):
            targets[rows, layer] = _row_cuts(Y[rows][:, labels], scores.take(labels, axis=1))
    ridge = Ridge(X)
    path = ridge.path(targets, [penalty * ridge.mean_scatter for penalty in PENALTIES])
    rules = [Thresholds(intercepts[layers], weights, layers) for weights, intercepts in path]
    counts = sum(
        np.stack([f1_counts(Y_val[rows], rule.predict(X_val[rows], scores)) for rule in rules], axis=1)
        for rows, scores in score(X_val)
    )
    macro, micro = f1_from_counts(*np.asarray(counts)).mean(axis=1), f1_from_counts(*np.sum(counts, axis=2))
    return rules[(macro + micro).argmax()]


def _row_cuts(Y: Labels, scores: Scores) -> NDArray[np.float64]:
    """Only the cuts just below a true label are tried, each found by bisection in the sorted row."""
    ascending, (rows, labels), n_true = np.sort(scores, axis=1), positives(Y), np.diff(Y.indptr)
    candidates = scores[rows, labels]
    candidates = candidates[np.lexsort((-candidates, rows))]
    n_below, high = np.zeros_like(rows), np.full_like(rows, Y.shape[1] - 1)
    for _ in range(Y.shape[1].bit_length()):
        middle = (n_below + high) // 2
        below = ascending[rows, middle] < candidates
        n_below, high = np.where(below, middle + 1, n_below), np.where(below, high, middle)
    f1 = f1_from_counts(np.arange(len(rows)) - Y.indptr[rows] + 1, n_true[rows], Y.shape[1] - n_below)
    best = np.lexsort((-f1, rows))[Y.indptr[:-1][n_true > 0]]
    upper, cuts = candidates[best].astype(np.float64), ascending[:, -1].astype(np.float64)
    lower = np.where(n_below[best] > 0, ascending[rows[best], n_below[best] - 1], np.minimum(upper - 1e-3, 0))
    cuts[n_true > 0] = (upper + lower) / 2
    return cuts
