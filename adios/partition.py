"""Algorithm 1 of the paper: an approximate Markov blanket chain (MBC) over the labels."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adios.common.arrays import Labels, as_labels, batches, label_counts
from adios.common.compiling import jit

GAINS = ("marginal", "exact")
NEIGHBOURS = ("correlated", "implying")
LARGEST_K = 16  # a label and its neighbours are counted in a table of 2^(k + 2) cells


def mbc_order(Y: Any, k: int = 5, gain: str = "marginal", neighbours: str = "correlated") -> NDArray[np.intp]:
    """Order the columns of Y (rows, labels) so that the first K are G1 of size K, for every K.

    Every label starts in G1, and the one with the greatest gain moves to G2 until none is left; among
    equals the first column moves. A label is conditioned on its k most correlated labels still in G1.
    Its "marginal" gain is its mutual information with them. Its "exact" gain also subtracts the
    information that the labels of G2 would lose with it.

    With "implying" neighbours, a label is conditioned on those labels given which it is likeliest.
    """
    if neighbours not in NEIGHBOURS:
        raise ValueError(f"neighbours must be one of {', '.join(NEIGHBOURS)}, not {neighbours!r}.")
    if gain not in GAINS:
        raise ValueError(f"gain must be one of {', '.join(GAINS)}, not {gain!r}.")
    if not isinstance(k, Integral) or not 1 <= k <= LARGEST_K:
        raise ValueError(f"k must be a whole number from 1 to {LARGEST_K}, not {k!r}.")
    Y = as_labels(Y)
    if Y.shape[0] == 0:
        raise ValueError("Y has no rows.")

    ranking = rank_by_correlation(Y) if neighbours == "correlated" else rank_by_implication(Y)
    blankets = _Blankets(Y, ranking, int(k), exact=gain == "exact")
    moved = []
    while blankets.in_g1.any():
        label = np.where(blankets.in_g1, blankets.gains(), -np.inf).argmax()
        blankets.move_to_g2(label)
        moved.append(label)
    return np.array(moved[::-1], dtype=np.intp)


class _Blankets:
    """Each label's neighbours in G1 (the paper's C_i) and its information, refreshed as they change."""

    def __init__(self, Y: Labels, ranking: NDArray[np.int32], k: int, *, exact: bool) -> None:
        n_rows, n_labels = Y.shape
        self.k, self.exact = k, exact
        self.in_g1 = np.ones(n_labels, dtype=bool)
        # Under the exact gain there is one more: the label that would take a leaving neighbour's place.
        self.neighbours = np.full((n_labels, k + exact), -1)
        self.information = np.zeros(n_labels)
        self.losses = np.zeros((n_labels, k))  # what a label of G2 loses with each of its neighbours

        columns = Y.tocsc()
        self.starts, self.rows = columns.indptr.astype(np.int64), columns.indices.astype(np.int32)
        self.ranking = ranking
        self.scratch = np.zeros(n_rows, dtype=np.uint32)
        shares = np.arange(n_rows + 1) / n_rows
        self.entropy_terms = -shares * np.log(np.maximum(shares, 1 / n_rows))  # by count
        self._refresh(np.arange(n_labels))

    def gains(self) -> NDArray[np.float64]:
        gains = self.information
        if self.exact:
            leaving = self.neighbours[:, : self.k].ravel() + 1  # an empty place, -1, goes to bin 0
            gains = gains - np.bincount(leaving, self.losses.ravel(), minlength=len(gains) + 1)[1:]
        return gains.round(12)  # rounding error must not decide between equal gains

    def move_to_g2(self, label: np.intp) -> None:
        self.in_g1[label] = False
        changed = np.flatnonzero(self.neighbours == label) // self.neighbours.shape[1]
        self._refresh(np.append(changed, label) if self.exact else changed[self.in_g1[changed]])

    def _refresh(self, labels: NDArray[np.intp]) -> None:
        _find_neighbours(labels, self.ranking, self.in_g1, self.neighbours)
        for label in labels:
            table = joint_counts(label, self.neighbours[label], self.starts, self.rows, self.scratch)
            # Leaving out neighbour k leaves the first k; under the marginal gain there is no such one.
            self.information[label] = information_without(self.k, table, self.entropy_terms)
            if not self.in_g1[label]:
                self.losses[label] = [
                    self.information[label] - information_without(place, table, self.entropy_terms)
                    for place in range(self.k)
                ]


def rank_by_correlation(Y: Labels) -> NDArray[np.int32]:
    """For each label, all labels by falling absolute Pearson correlation, which is 0 for a constant one."""
    n_rows, n_labels = Y.shape
    Y = Y.astype(np.int32)
    by_label, counts = Y.T.tocsr(), label_counts(Y)
    spread = np.maximum(counts * (n_rows - counts), 1)
    ranking = np.empty((n_labels, n_labels), dtype=np.int32)
    for labels in batches(n_labels, n_labels):
        together = (by_label[labels] @ Y).toarray().astype(np.float64)
        # The square, without the label's own spread, ranks alike and keeps ties exact.
        strength = np.square(n_rows * together - np.outer(counts[labels], counts)) / spread
        ranking[labels] = np.argsort(-strength, axis=1, kind="stable")
    return ranking


def rank_by_implication(Y: Labels) -> NDArray[np.int32]:
    """For each label, all labels by the falling share of their rows that have it."""
    n_labels = Y.shape[1]
    by_label, counts = Y.T.tocsr().astype(np.float64), np.maximum(label_counts(Y), 1)
    ranking = np.empty((n_labels, n_labels), dtype=np.int32)
    for labels in batches(n_labels, n_labels):
        ranking[labels] = np.argsort(-(by_label[labels] @ Y).toarray() / counts, axis=1, kind="stable")
    return ranking


@jit()
def _find_neighbours(labels: NDArray, ranking: NDArray, in_g1: NDArray, neighbours: NDArray) -> None:
    for label in labels:
        found = 0
        for other in ranking[label]:
            if in_g1[other] and other != label:
                neighbours[label, found] = other
                found += 1
                if found == neighbours.shape[1]:
                    break
        for place in range(found, neighbours.shape[1]):
            neighbours[label, place] = -1


@jit()
def joint_counts(label: int, neighbours: NDArray, starts: NDArray, rows: NDArray, cells: NDArray) -> NDArray:
    """Count rows by their combination of labels: bit 0 is `label`, and bit i + 1 is neighbour i.

    Only rows that have one of the labels are visited. `cells`, one a row, is all zero before and after.
    """
    table = np.zeros(2 << len(neighbours), dtype=np.int64)
    for bit in range(len(neighbours) + 1):
        column = neighbours[bit - 1] if bit else label
        if column >= 0:
            for row in rows[starts[column] : starts[column + 1]]:
                cells[np.uint32(row)] |= 1 << bit
    for bit in range(len(neighbours) + 1):
        column = neighbours[bit - 1] if bit else label
        if column >= 0:
            for row in rows[starts[column] : starts[column + 1]]:
                table[cells[np.uint32(row)]] += 1  # a row met again falls in cell 0, which is set below
                cells[np.uint32(row)] = 0
    table[0] = len(cells)
    for cell in range(1, len(table)):
        table[0] -= table[cell]
    return table


@jit()
def information_without(place: int, table: NDArray, entropy_terms: NDArray) -> float:
    """The mutual information, in nats, of a table's label with all its neighbours but the one at `place`."""
    ignored = 2 << place
    information, n_off, n_on = 0.0, 0, 0
    for cell in range(0, len(table), 2):
        if not cell & ignored:
            off, on = table[cell], table[cell + 1]
            if ignored < len(table):
                off, on = off + table[cell + ignored], on + table[cell + ignored + 1]
            information += entropy_terms[off + on] - entropy_terms[off] - entropy_terms[on]
            n_off, n_on = n_off + off, n_on + on
    return information + entropy_terms[n_off] + entropy_terms[n_on]
