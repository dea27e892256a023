"""The first half of a node's split: two groups of rows, each well served by one ranking of the labels.

Gains and discounts are fixed-point integers. Sums then stay exact as rows move, every move raises the
objective, so that the loop ends, and labels are ranked by radix sort.
"""

import numpy as np

from adios.base import Labels
from adios.common.compiling import jit

GAIN_UNIT = 2**10
DISCOUNT_UNIT = 2**30
# A split is settled once no more than this share of its rows move. The long tail of rounds that would
# follow changes far fewer rows than the separator gets wrong.
SETTLED_SHARE = 0.02


class RankingSplitter:
    """Splits the nodes of a level by nDCG."""

    def __init__(self, Y: Labels) -> None:
        self.indptr, self.indices = Y.indptr.astype(np.uint64), Y.indices.astype(np.uint32)
        discounts = 1 / np.log2(np.arange(Y.shape[1]) + 2)
        ideal_dcg = np.concatenate([[1], np.cumsum(discounts)])[np.diff(Y.indptr)]
        self.gains = np.ceil(GAIN_UNIT / ideal_dcg).astype(np.int64)
        self.discounts = np.round(DISCOUNT_UNIT * discounts).astype(np.int64)

    def __call__(self, rows: np.ndarray, nodes: np.ndarray, sides: np.ndarray) -> None:
        """Improve `sides` (0 or 1 for each of `rows`) in place. A node is a (start, stop) in `rows`."""
        _split_nodes(self.indptr, self.indices, self.gains[rows], self.discounts, rows, nodes, sides)


@jit(nogil=True)
def _split_nodes(
    indptr: np.ndarray,
    indices: np.ndarray,
    gains: np.ndarray,
    discounts: np.ndarray,
    rows: np.ndarray,
    nodes: np.ndarray,
    sides: np.ndarray,
) -> None:
    # Each node numbers the labels that it holds from 0, so that its cost does not grow with the rest.
    number, first = np.zeros(len(discounts), dtype=np.int64), 1
    labels = np.empty(len(indices), dtype=np.uint32)
    offsets = np.zeros(len(rows) + 1, dtype=np.uint64)
    for node in range(len(nodes)):
        start, stop = nodes[node, 0], nodes[node, 1]
        n_labels = n_entries = 0
        for i in range(stop - start):
            row = rows[start + i]
            for entry in range(indptr[row], indptr[row + 1]):
                label = indices[entry]
                # Without a branch, which would often be mispredicted.
                is_new = number[label] < first
                number[label] = mine = number[label] + is_new * (first + n_labels - number[label])
                n_labels += is_new
                labels[np.uint64(n_entries)] = mine - first
                n_entries += 1
            offsets[i + 1] = n_entries
        _alternate(offsets, labels, gains[start:stop], discounts[:n_labels], sides[start:stop])
        first += n_labels


@jit(nogil=True)
def _alternate(
    offsets: np.ndarray, labels: np.ndarray, gains: np.ndarray, discounts: np.ndarray, sides: np.ndarray
) -> None:
    """Rank each side's labels, move each row to the side that gives it the higher nDCG, and repeat."""
    totals, advantage = (
        np.zeros((2, len(discounts)), dtype=np.int64),
        np.empty(len(discounts), dtype=np.int32),
    )
    for i in range(len(sides)):
        side, gain = sides[i], gains[i]
        for entry in range(offsets[i], offsets[i + 1]):
            totals[side, labels[entry]] += gain
    left, right = totals[0], totals[1]
    both, movers = np.empty(len(left), dtype=np.int64), np.empty(len(sides), dtype=np.uint32)
    for label in range(len(both)):
        both[label] = left[label] + right[label]
    while True:
        ranking = rank(right)
        for position in range(len(ranking)):
            advantage[ranking[position]] = discounts[position]
        ranking = rank(left)
        for position in range(len(ranking)):
            advantage[ranking[position]] -= discounts[position]
        n_moved = 0
        for i in range(len(sides)):
            preference = 0
            for entry in range(offsets[i], offsets[i + 1]):
                preference += advantage[labels[entry]]
            movers[n_moved] = i
            n_moved += int(preference * (1 - 2 * np.int64(sides[i])) > 0)
        for i in movers[:n_moved]:
            sides[i] = 1 - sides[i]
        if n_moved <= SETTLED_SHARE * len(sides):
            return
        for i in movers[:n_moved]:
            gain = gains[i] if sides[i] else -gains[i]
            for entry in range(offsets[i], offsets[i + 1]):
                right[labels[entry]] += gain
        for label in range(len(both)):
            left[label] = both[label] - right[label]


@jit(nogil=True)
def rank(totals: np.ndarray) -> np.ndarray:
    """A stable descending argsort of non-negative integers, up to a byte at a time."""
    order, spare = np.empty(len(totals), np.uint32), np.empty(len(totals), np.uint32)
    # Deep in a tree many totals are zero. They go last and need no sorting.
    size = bits = 0
    for label in range(len(totals)):
        size += totals[label] > 0
        bits |= totals[label]
    front, back = np.uint64(0), np.uint64(size)
    for label in range(len(totals)):
        is_zero = np.uint64(totals[label] == 0)
        place = back if is_zero else front
        order[place] = spare[place] = label
        front, back = front + np.uint64(1) - is_zero, back + is_zero
    n_bits = 0
    while bits >> n_bits:
        n_bits += 1
    n_passes = max(-(-n_bits // 8), 1)
    width = -(-n_bits // n_passes)  # Digits of equal width need the fewest buckets.
    starts, mask = np.empty(1 << width, np.uint32), (1 << width) - 1
    for done in range(n_passes):
        shift = done * width
        for digit in range(len(starts)):
            starts[digit] = 0
        for i in range(size):
            starts[np.uint8(~totals[order[i]] >> shift & mask)] += 1
        total = np.uint32(0)
        for digit in range(len(starts)):
            starts[digit], total = total, np.uint32(total + starts[digit])
        for i in range(size):
            label = order[i]
            bucket = np.uint8(~totals[label] >> shift & mask)
            place = starts[bucket]
            spare[place], starts[bucket] = label, place + 1
        order, spare = spare, order
    return order
