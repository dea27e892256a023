"""A check on the files of a napkinXC label tree, whose own reader trusts every count and index in them."""

from io import BytesIO
from struct import calcsize, unpack

import numpy as np

from adios.common.soundness import require, require_array, require_indices, require_order

# Bias, unit rows, no hashing, no least feature, a label tree and its name, and no ensemble.
SETTINGS = 1.0, True, 0, 0.0, 3, 3, b"plt", 1
SPARSE_WEIGHT = np.dtype([("index", "i4"), ("value", "f4")])
LOGISTIC = 0


class _File:
    def __init__(self, content: bytes) -> None:
        self._stream, self._size = BytesIO(content), len(content)

    def take(self, size: int) -> bytes:
        require(0 <= size <= self._size - self._stream.tell(), "one of napkinXC's files ends early")
        return self._stream.read(size)

    def values(self, layout: str) -> tuple:
        return unpack(f"={layout}", self.take(calcsize(f"={layout}")))

    def array(self, length: int, dtype: np.dtype | str) -> np.ndarray:
        return np.frombuffer(self.take(length * np.dtype(dtype).itemsize), dtype)


def check_files(files: dict[str, bytes], n_features: int, n_labels: int) -> None:
    require(files.keys() - {"tree.txt"} == {"args.bin", "tree.bin", "weights.bin"}, "it has other files")
    settings = _File(files["args.bin"])
    settings.take(*settings.values("Q"))  # The version.
    require(settings.values("f?ifiQ3si") == SETTINGS, "it has other settings than a fit gives")

    n_nodes, weights = _count_nodes(_File(files["tree.bin"]), n_labels), _File(files["weights.bin"])
    require(weights.values("i") == (n_nodes,), "its nodes and classifiers differ in number")
    for _ in range(n_nodes):
        _check_classifier(weights, n_features)


def _count_nodes(file: _File, n_labels: int) -> int:
    _, n_nodes = file.values("ii")
    numbers, labels = file.array(2 * n_nodes, "i4").reshape(-1, 2).T
    (root,), parents = file.values("i"), file.array(n_nodes, "i4")
    require_order(numbers, n_nodes)
    require_indices(labels[labels != -1], (None,), n_labels)
    # Each node follows its parent, so no path goes round in a circle.
    is_tree = root == 0 and parents[0] == -1 and (parents < np.arange(n_nodes)).all()
    require(is_tree and (parents[1:] >= 0).all(), "its nodes do not form a tree")
    return n_nodes


def _check_classifier(file: _File, n_features: int) -> None:
    n_classes, first_class, loss = file.values("iii")
    require(
        0 <= n_classes <= 2 and first_class in (0, 1) and loss == LOGISTIC, "a classifier is not logistic"
    )
    if n_classes < 2:
        return
    *told, size, n_nonzero, is_sparse = file.values("QQQQB")
    # napkinXC numbers the features from 2, after its bias.
    require(max(*told, size, n_nonzero) <= n_features + 3 and is_sparse <= 1, "a classifier is too wide")
    if is_sparse:
        weights = file.array(n_nonzero, SPARSE_WEIGHT)
        require_indices(weights["index"], (None,), size)
        require_array(weights["value"], (None,))
    else:
        require_array(file.array(size, "f4"), (None,))
    require(file.values("B") == (0,), "a classifier holds gradients")
