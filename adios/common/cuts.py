"""The threshold rules' passes over a batch of scores. None sorts or copies it."""

import numpy as np
from numpy.typing import NDArray

from adios.common.compiling import jit

LOWEST = np.finfo(np.float32).min

kernel = jit(fastmath=True, error_model="numpy")


@kernel
def row_cuts(starts: NDArray, labels: NDArray, scores: NDArray, member: NDArray) -> NDArray:
    """Each row's best cut among the labels where `member` is true. `starts` and `labels` are Y's CSR."""
    cuts, true = np.empty(len(scores)), np.empty(len(member), np.float32)
    for row in range(len(scores)):
        n_true = 0
        for label in labels[starts[row] : starts[row + 1]]:
            if member[label]:
                true[n_true] = scores[row, label]
                n_true += 1
        # The best cut lies just below a true label's score, so only those are tried.
        best_hits, best_total, upper = 0, 1, -LOWEST
        for candidate in true[:n_true]:
            hits = 0
            for other in true[:n_true]:
                hits += other >= candidate
            total = n_true + int(_count_from(candidate, scores[row], member))
            lead = hits * best_total - best_hits * total  # F1 is 2 · hits / total
            if lead > 0 or (lead == 0 and candidate > upper):
                best_hits, best_total, upper = hits, total, candidate
        lower = np.float64(_highest_below(upper, scores[row], member))
        if lower == LOWEST:  # every label is predicted, so there is no next score
            lower = np.minimum(upper - 1e-3, 0.0)
        cuts[row] = (upper + lower) / 2 if n_true else lower
    return cuts


@kernel
def _count_from(least: np.float32, scores: NDArray, member: NDArray) -> np.int32:
    count = np.int32(0)
    for label in range(len(scores)):
        count = np.int32(count + ((scores[label] >= least) & member[label]))
    return count


@kernel
def _highest_below(limit: np.float32, scores: NDArray, member: NDArray) -> np.float32:
    # The compiler vectorises the maximum of integers, but not of floats.
    highest = np.int32(-(2**31))
    for label in range(len(scores)):
        score = scores[label] if (scores[label] < limit) & member[label] else LOWEST
        highest = max(highest, _in_order(np.float32(score).view(np.int32)))
    return np.int32(_in_order(highest)).view(np.float32)


@kernel
def _in_order(bits: np.int32) -> np.int32:
    """Turn a float's bits into an integer that sorts as the float does, or back."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@kernel
def count_above(scores: NDArray, cuts: NDArray, member: NDArray, counts: NDArray) -> None:
    """Add to `counts` (rules, labels) the rows where a `member`'s score is above `cuts` (rows, rules)."""
    for row in range(len(scores)):
        for rule in range(len(counts)):
            cut = cuts[row, rule]
            for label in range(scores.shape[1]):
                counts[rule, label] += (scores[row, label] > cut) & member[label]
