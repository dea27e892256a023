"""Rules that turn scores into predicted labels. Each sees the scores one batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from adios.arrays import Labels, Matrix, Scores, label_counts, positives
from adios.metrics import f1_counts, f1_from_counts
from adios.ridge import Ridge

RULES = ("adaptive", "fixed", "tuned", "frequency")
PENALTIES = (1e-3, 1e-2, 1e-1, 1.0, 1e1, 1e2, 1e4)
PENALTY_WITHOUT_VALIDATION = 1.0
EXPONENTS = tuple(tenths / 10 for tenths in range(11))

ScoreBatches = Callable[[Matrix], Iterator[tuple[slice, Scores]]]


@dataclass(frozen=True)
class Thresholds:
    """A fitted rule. A label is predicted where its score is above its cut.

    The cut of a label in a row x is `cuts[label]`, plus `x @ weights[:, layers[label]]` if there are weights.
    """

    cuts: NDArray[np.float32]
    weights: NDArray[np.float32] | None = None
    layers: NDArray[np.integer] | None = None
    chosen: dict[str, float] = field(default_factory=dict)  # what validation decided

    def predict(self, X: Matrix, scores: Scores) -> NDArray[np.bool_]:
        """Which labels a batch of rows has, with shape (rows, labels)."""
        if self.weights is None:
            return scores > self.cuts
        shifts = X @ self.weights
        return scores > self.cuts + (shifts if shifts.shape[1] == 1 else shifts[:, self.layers])


def check_rule(rule: str) -> None:
    if rule not in RULES:
        raise ValueError(f"threshold must be one of {', '.join(RULES)}, not {rule!r}.")


def fit_rule(
    rule: str,
    score: ScoreBatches,
    train: tuple[Matrix, Labels],
    validation: tuple[Matrix, Labels] | None,
    layers: NDArray[np.integer],
) -> Thresholds:
    """Fit a rule to a model's scores. `layers` numbers each label's regression, for the adaptive rule."""
    check_rule(rule)
    if rule == "fixed":
        return Thresholds(np.full(len(layers), 0.5, dtype=np.float32))
    if rule == "adaptive":
        return _fit_adaptive(score, train, validation, layers)
    if validation is None:
        raise ValueError(f"The threshold rule {rule!r} is chosen on validation rows: pass X_val and Y_val.")
    X_val, Y_val = validation
    histogram = ScoreHistogram(len(layers))
    for rows, scores in score(X_val):
        histogram.add(Y_val[rows], scores)
    counts = np.maximum(label_counts(train[1]), 1)
    return histogram.best_scaled_cuts(counts / counts.max(), EXPONENTS if rule == "frequency" else [0.0])


def best_row_cuts(Y: Labels, scores: Scores) -> NDArray[np.float64]:
    """For each row the cut that maximises its F1, midway between two scores; the highest, if several do.

    A row without labels gets its top score, the lowest cut that predicts nothing.
    """
    n_labels = Y.shape[1]
    ascending = np.sort(scores, axis=1)
    # The best cut lies just below a true label's score, so only those are tried, from the top.
    rows, labels = positives(Y)
    candidates = scores[rows, labels]
    candidates = candidates[np.lexsort((-candidates, rows))]
    n_below = _count_below(ascending, rows, candidates)
    hits = np.arange(len(rows)) - Y.indptr[rows] + 1
    n_true = np.diff(Y.indptr)
    f1 = f1_from_counts(hits, n_true[rows], n_labels - n_below)
    best = np.lexsort((-f1, rows))[Y.indptr[:-1][n_true > 0]]

    upper = candidates[best].astype(np.float64)
    floor = np.minimum(upper - 1e-3, 0)  # stands in for the next score when every label is predicted
    lower = np.where(n_below[best] > 0, ascending[rows[best], n_below[best] - 1], floor)
    cuts = ascending[:, -1].astype(np.float64)
    cuts[n_true > 0] = (upper + lower) / 2
    return cuts


def _count_below(ascending: Scores, rows: NDArray, values: NDArray) -> NDArray:
    """`np.searchsorted` of each value in its own row, which holds it."""
    low, high = np.zeros_like(rows), np.full_like(rows, ascending.shape[1] - 1)
    for _ in range(ascending.shape[1].bit_length()):
        middle = (low + high) // 2
        below = ascending[rows, middle] < values
        low, high = np.where(below, middle + 1, low), np.where(below, high, middle)
    return low


def _fit_adaptive(
    score: ScoreBatches,
    train: tuple[Matrix, Labels],
    validation: tuple[Matrix, Labels] | None,
    layers: NDArray[np.integer],
) -> Thresholds:
    """The paper's rule: regress each training row's best cut on its features."""
    X, Y = train
    members = [np.flatnonzero(layers == layer) for layer in range(layers.max() + 1)]
    targets = np.empty((X.shape[0], len(members)))
    for rows, scores in score(X):
        for layer, labels in enumerate(members):
            targets[rows, layer] = best_row_cuts(Y[rows][:, labels], scores.take(labels, axis=1))

    ridge, candidates = Ridge(X, max_iterations=100), []
    for penalty in PENALTIES if validation else [PENALTY_WITHOUT_VALIDATION]:
        # In units of the features' scatter, one grid suits any scale and any number of rows.
        weights, intercepts = ridge.solve(targets, penalty * (ridge.mean_scatter or 1.0))
        candidates.append(Thresholds(intercepts[layers], weights, layers, {"penalty": penalty}))
    if validation is None:
        return candidates[0]
    X_val, Y_val = validation
    counts = np.zeros((3, len(candidates), len(layers)), dtype=np.int64)
    for rows, scores in score(X_val):
        features, truth = X_val[rows], Y_val[rows]
        for index, candidate in enumerate(candidates):
            counts[:, index] += f1_counts(truth, candidate.predict(features, scores))
    return candidates[np.add(*_macro_and_micro_f1(*counts)).argmax()]


def _macro_and_micro_f1(hits: NDArray, n_true: NDArray, n_predicted: NDArray) -> tuple[NDArray, NDArray]:
    """Both F1 measures from counts whose last axis is the labels."""
    macro = f1_from_counts(hits, n_true, n_predicted).mean(axis=-1)
    return macro, f1_from_counts(hits.sum(axis=-1), n_true.sum(axis=-1), n_predicted.sum(axis=-1))


class ScoreHistogram:
    """Each label's scores, counted in bins, so that F1 at any cut needs no stored scores.

    The leading bits of a positive float32 number its bin: there are 32 to an octave, from 2⁻²⁰ to 2.
    """

    SHIFT = 18
    FIRST, LAST = (127 - 20) << 5, (127 + 1) << 5
    # Bin b holds the scores above EDGES[b], up to the next edge. Bin 0 also holds all lower ones.
    EDGES = (np.arange(FIRST, LAST + 1, dtype=np.int32) << SHIFT).view(np.float32)

    def __init__(self, n_labels: int) -> None:
        self.all = np.zeros((n_labels, len(self.EDGES)), dtype=np.int64)
        self.true = np.zeros_like(self.all)

    def add(self, Y: Labels, scores: Scores) -> None:
        cells = np.clip(scores, self.EDGES[1], 2 * self.EDGES[-1], dtype=np.float32).view(np.int32)
        cells -= 1
        cells >>= self.SHIFT
        np.minimum(cells, self.LAST, out=cells)
        cells += np.arange(len(self.all), dtype=np.int32) * len(self.EDGES) - self.FIRST
        for counts, chosen in (self.all, cells.ravel()), (self.true, cells[positives(Y)]):
            counts += np.bincount(chosen, minlength=counts.size).reshape(counts.shape)

    def f1_at(self, bins: NDArray[np.integer]) -> tuple[NDArray, NDArray]:
        """Macro- and micro-F1 at the cuts `EDGES[bins]`. Bins are above 0, with shape (..., labels or 1)."""
        hits, n_predicted = (counts[:, ::-1].cumsum(axis=1)[:, ::-1] for counts in (self.true, self.all))
        labels = np.arange(len(hits))
        return _macro_and_micro_f1(hits[labels, bins], hits[:, 0], n_predicted[labels, bins])

    def f1_by_single_cut(self) -> tuple[NDArray, NDArray]:
        """Macro- and micro-F1 at every cut that all labels could share."""
        return self.f1_at(np.arange(1, len(self.EDGES))[:, None])

    def best_scaled_cuts(self, frequencies: NDArray, exponents: Sequence[float]) -> Thresholds:
        """The cuts `scale * frequencies ** exponent` with the best mean of macro- and micro-F1."""
        scales, found = self.EDGES[1:], []
        for exponent in exponents:
            wanted = scales[:, None] * frequencies**exponent
            bins = np.maximum(np.searchsorted(self.EDGES, wanted), 1)
            quality = np.add(*self.f1_at(bins))
            ties = np.flatnonzero(quality == quality.max())
            best = ties[len(ties) // 2]  # where the classes separate, stay clear of both
            chosen = {"scale": float(scales[best]), "exponent": exponent}
            found.append((quality[best], Thresholds(self.EDGES[bins[best]], chosen=chosen)))
        return max(found, key=lambda pair: pair[0])[1]
