"""One FastXML tree, grown a level at a time."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from adios.base import Labels
from adios.common.compiling import jit
from adios.common.soundness import require_array, require_csr, require_tree
from baselines.fastxml.ranking import RankingSplitter, rank
from baselines.fastxml.separator import Lines, fit_separators


class Tree(NamedTuple):
    """Nodes are numbered level by level, from the root at 0."""

    left: np.ndarray  # A node's left child, followed by its right one; 0 for a leaf.
    separators: sparse.csr_array  # (nodes, features + 1), the bias last.
    leaves: sparse.csr_array  # (nodes, labels): each label's frequency among a leaf's rows.

    def add_scores(self, X: Lines, scores: np.ndarray) -> None:
        """Add to each row of `scores` the frequencies in the leaf that it reaches."""
        separators, leaves = self.separators, self.leaves
        reached = _route(X, self.left, separators.indptr, separators.indices, separators.data)
        _add_leaves(reached, leaves.indptr, leaves.indices, leaves.data, scores)

    def check(self, n_features: int, n_labels: int) -> None:
        require_array(self.left, (None,), np.int64)
        n_nodes, splits = len(self.left), np.flatnonzero(self.left)
        require_tree(splits, self.left[splits, None] + [0, 1], n_nodes)
        require_csr(self.separators, (n_nodes, n_features + 1))
        require_csr(self.leaves, (n_nodes, n_labels))


def grow_tree(
    X: Lines,
    Y: Labels,
    splitter: RankingSplitter,
    random: np.random.Generator,
    *,
    C: float,
    leaf_size: int,
    labels_per_leaf: int,
) -> Tree:
    # `rows` lists the rows of the level's nodes, one node after another.
    rows, sizes = np.arange(Y.shape[0]), np.array([Y.shape[0]])
    node_of_row = np.zeros(Y.shape[0], dtype=np.int64)
    left, separators = [], []
    n_nodes = 0
    while len(sizes):
        stops = np.cumsum(sizes)
        nodes = np.column_stack([stops - sizes, stops])
        node = np.repeat(np.arange(len(sizes)), sizes)
        node_of_row[rows] = n_nodes + node
        n_nodes += len(sizes)

        large = sizes > leaf_size
        sides = random.integers(2, size=len(rows), dtype=np.uint8) * large[node]
        splitter(rows, nodes[large], sides)
        separators.append(fit_separators(X, rows, nodes, sides, C=C))

        # A node whose separator sends every row one way is a leaf, whatever its size.
        child = 2 * node + sides
        child_sizes = np.bincount(child, minlength=2 * len(sizes)).reshape(-1, 2)
        is_split = child_sizes.min(axis=1) > 0
        left.append(is_split * (n_nodes + 2 * np.cumsum(is_split) - 2))
        order = np.argsort(child.astype(np.min_scalar_type(2 * len(sizes))), kind="stable")  # A radix sort.
        rows = rows[order][is_split[node]]
        sizes = child_sizes[is_split].ravel()
    leaves = _label_frequencies(Y, node_of_row, n_nodes, labels_per_leaf)
    return Tree(np.concatenate(left), _compact(sparse.vstack(separators, format="csr")), _compact(leaves))


def _label_frequencies(Y: Labels, node_of_row: np.ndarray, n_nodes: int, n_kept: int) -> sparse.csr_array:
    """Each leaf's most frequent labels. At the cut, a tie goes to the label more frequent overall."""
    n_rows = len(node_of_row)
    members = sparse.csr_array((np.ones(n_rows), (node_of_row, np.arange(n_rows))), (n_nodes, n_rows))
    leaves = members @ Y
    overall = np.bincount(Y.indices, minlength=Y.shape[1]).argsort(kind="stable").argsort()
    keys = leaves.data.astype(np.int64) * Y.shape[1] + overall[leaves.indices]
    _keep_largest(leaves.indptr.astype(np.int64), keys, n_kept, leaves.data)
    n_labels = np.diff(leaves.indptr)
    leaves.data /= np.repeat(np.diff(members.indptr), n_labels)
    leaves.eliminate_zeros()
    return leaves


@jit(nogil=True)
def _keep_largest(indptr: np.ndarray, keys: np.ndarray, n_kept: int, values: np.ndarray) -> None:
    """Zero each row's values, but for those with the largest keys."""
    for row in range(len(indptr) - 1):
        start, stop = indptr[row], indptr[row + 1]
        if stop - start > n_kept:
            for place in rank(keys[start:stop])[n_kept:]:
                values[start + place] = 0


def _compact(matrix: sparse.csr_array) -> sparse.csr_array:
    """A copy in 32 bits, which halves a forest's memory."""
    parts = matrix.data.astype(np.float32), matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sparse.csr_array(parts, matrix.shape)


@jit(nogil=True, fastmath=True)
def _route(
    X: Lines, left: np.ndarray, indptr: np.ndarray, indices: np.ndarray, data: np.ndarray
) -> np.ndarray:
    """The leaf that each row reaches."""
    reached = np.empty(len(X.starts) - 1, dtype=np.int64)
    dense = len(X.indices) < len(X.values)
    x = np.zeros(X.width + 1, dtype=np.float32)
    x[-1] = 1
    for row in range(len(reached)):
        start, stop = X.starts[row], X.starts[row + 1]
        for entry in range(start, stop):
            x[entry - start if dense else X.indices[entry]] = X.values[entry]
        node = 0
        while left[node]:
            margin = np.float32(0)
            for entry in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                margin += data[entry] * x[np.uint32(indices[entry])]
            node = left[node] + (margin > 0)
        reached[row] = node
        if not dense:
            for entry in range(start, stop):
                x[X.indices[entry]] = 0
    return reached


@jit(nogil=True)
def _add_leaves(
    reached: np.ndarray, indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, scores: np.ndarray
) -> None:
    for row in range(len(reached)):
        for entry in range(indptr[reached[row]], indptr[reached[row] + 1]):
            scores[row, indices[entry]] += data[entry]
