"""RankBoost's weights, and the weak rankers that it fits to them: stumps and grids."""

import math
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adios.common.compiling import jit
from kernel_features.thresholds import Candidates


class Round(NamedTuple):
    """A weak ranker. A row's cell is 1 if only the first test fires, 2 if only the second, 3 if both do."""

    tests: tuple[int, ...]
    outputs: NDArray[np.float64]  # α·h for each cell. Cell 0 gives 0, so its rows keep their weights.


class Weights:
    """One weight a row: exp(−H) for positives and exp(H) for negatives, up to a factor for each class.

    A pair's weight is the product of its rows', over the product of the two `totals`.
    """

    def __init__(self, candidates: Candidates, y: NDArray[np.int64]) -> None:
        self.candidates, self.y = candidates, y
        self.of_row = np.ones(len(y))
        self._log_factors = np.zeros(2)
        self._renormalise()

    def log_totals(self) -> NDArray[np.float64]:
        """log Σ exp(H) over the negatives, and log Σ exp(−H) over the positives."""
        return self._log_factors + np.log(self.totals)

    def of_test(self) -> NDArray[np.float64]:
        """(class, test): the weight of the rows on which the test fires."""
        return self.candidates.by_test(self._of_bin)

    def total(self, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        """The weight of some rows, by class."""
        return _total(self.of_row, self.y, rows)

    def raise_scores(self, rows: NDArray[np.int64], output: float) -> None:
        self.candidates.add(self._of_bin, rows, _reweight(self.of_row, self.totals, self.y, rows, output))
        # Running sums lose digits as they move away from where they were last computed in full.
        if not all(1e-2 < total < 1e2 for total in self.totals.tolist()):
            self._renormalise()

    def _renormalise(self) -> None:
        everything = np.arange(len(self.y))
        totals = self.total(everything)
        self._log_factors += np.log(totals)
        self.of_row /= totals[self.y]
        self.totals = np.ones(2)
        self._of_bin = np.zeros((2, len(self.candidates)))
        self.candidates.add(self._of_bin, everything, self.of_row)


def boost_stumps(weights: Weights, smoothing: float) -> Iterator[Round]:
    """Take the test with the largest |r|, and the α that minimises Z (Freund et al. 2003), smoothed."""
    while True:
        test = _best_stump(weights.of_test(), weights.totals)
        rows = weights.candidates.rows(test)
        negative, positive = (weights.total(rows) / weights.totals).tolist()
        right, wrong = max(positive * (1 - negative), 0), max(negative * (1 - positive), 0)
        alpha = math.log((right + smoothing) / (wrong + smoothing)) / 2
        weights.raise_scores(rows, alpha)
        yield Round((test,), np.array([0, alpha]))


def boost_grids(weights: Weights, smoothing: float) -> Iterator[Round]:
    """Cross two tests, and give each cell half the log-ratio of its positive to its negative weight."""
    for step in count():
        tests = _search_grid(weights, step, smoothing)
        first, second = map(weights.candidates.rows, tests)
        cell = np.zeros(len(weights.y), np.int8)
        cell[first] = 1
        cell[second] += 2
        cells = [first[cell[first] == 1], second[cell[second] == 2], second[cell[second] == 3]]
        shares = np.array([weights.total(rows) for rows in cells]) / weights.totals
        negative, positive = np.vstack([(1 - shares.sum(axis=0)).clip(0), shares]).T + smoothing
        outputs = np.log(positive / negative) / 2
        outputs -= outputs[0]
        for rows, output in zip(cells, outputs[1:], strict=True):
            weights.raise_scores(rows, output)
        yield Round(tests, outputs)


def _search_grid(weights: Weights, step: int, smoothing: float) -> tuple[int, int]:
    """The best stump with its best partner, unless a probe does better.

    Neither test of an XOR is any use alone, so every few rounds one test, each in its turn, is also tried.
    """
    of_test = weights.of_test()
    first = _best_stump(of_test, weights.totals)
    second, gain = _partner(weights, of_test, first, smoothing)
    if step % 4 == 0:
        # Multiples of the golden ratio spread the probes evenly.
        probe = int(step // 4 * 0.6180339887498949 % 1 * len(weights.candidates))
        partner, probe_gain = _partner(weights, of_test, probe, smoothing)
        if probe_gain > gain:
            return partner, _partner(weights, of_test, partner, smoothing)[0]
    return first, second


def _partner(
    weights: Weights, of_test: NDArray[np.float64], first: int, smoothing: float
) -> tuple[int, float]:
    rows = weights.candidates.rows(first)
    both = np.zeros_like(of_test)
    weights.candidates.add(both, rows, weights.of_row[rows])
    gains = _grid_gains(
        of_test, weights.candidates.by_test(both), weights.total(rows), weights.totals, smoothing
    )
    second = int(gains.argmax())
    return second, gains[second]


@jit()
def _total(of_row: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    negative = positive = 0.0
    for row in rows:
        negative += of_row[row] * (1 - y[row])
        positive += of_row[row] * y[row]
    return np.array([negative, positive])


@jit()
def _reweight(
    of_row: np.ndarray, totals: np.ndarray, y: np.ndarray, rows: np.ndarray, output: float
) -> np.ndarray:
    """Update `of_row` and `totals` for a rise in some rows' scores, and return each row's change."""
    factors = (math.expm1(output), math.expm1(-output))
    changes = np.empty(len(rows))
    for i, row in enumerate(rows):
        changes[i] = change = of_row[row] * factors[y[row]]
        of_row[row] += change
        totals[y[row]] += change
    return changes


@jit()
def _best_stump(of_test: np.ndarray, totals: np.ndarray) -> int:
    """The first test with the largest |r|."""
    n_scale, p_scale = 1 / totals[0], 1 / totals[1]
    best, best_edge = 0, 0.0
    for start in range(0, of_test.shape[1], 512):
        negative, positive = of_test[0][start : start + 512], of_test[1][start : start + 512]
        # Asking whether a block holds anything better vectorises; finding it does not.
        better = False
        for i in range(len(negative)):
            better |= abs(positive[i] * p_scale - negative[i] * n_scale) > best_edge
        if better:
            for i in range(len(negative)):
                edge = abs(positive[i] * p_scale - negative[i] * n_scale)
                if edge > best_edge:
                    best, best_edge = start + i, edge
    return best


@jit(error_model="numpy")
def _grid_gains(
    second: np.ndarray, both: np.ndarray, first: np.ndarray, totals: np.ndarray, smoothing: float
) -> np.ndarray:
    """Σ (p − n)² / (p + n + 2ε) over the cells, for every second test: to second order, the fall in loss."""
    n_scale, p_scale = 1 / totals[0], 1 / totals[1]
    n_first, p_first = first[0] * n_scale, first[1] * p_scale
    gains = np.empty(second.shape[1])
    for test in range(len(gains)):
        n3, p3 = both[0, test] * n_scale, both[1, test] * p_scale
        n2, p2 = second[0, test] * n_scale - n3, second[1, test] * p_scale - p3
        n1, p1 = n_first - n3, p_first - p3
        n0, p0 = 1 - n_first - n2, 1 - p_first - p2
        gains[test] = (
            (p0 - n0) ** 2 / (p0 + n0 + 2 * smoothing)
            + (p1 - n1) ** 2 / (p1 + n1 + 2 * smoothing)
            + (p2 - n2) ** 2 / (p2 + n2 + 2 * smoothing)
            + (p3 - n3) ** 2 / (p3 + n3 + 2 * smoothing)
        )
    return gains
