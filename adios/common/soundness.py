"""Checks on what a model's file held. Compiled code would read out of bounds where these fail."""

from typing import Any

import numpy as np
from scipy import sparse

Shape = tuple[int | None, ...]  # None stands for any size.


class Unsound(ValueError):
    """No fit could have left these values."""


def require(is_true: Any, fault: str) -> None:
    if not is_true:
        raise Unsound(fault)


def require_type(value: Any, cls: type) -> None:
    require(isinstance(value, cls), f"a {type(value).__name__} stands for a {cls.__name__}")


def require_array(array: Any, shape: Shape, kind: type = np.floating) -> None:
    """An array of finite numbers, with this shape and of this kind."""
    require(type(array) is np.ndarray, f"a {type(array).__name__} stands for an array")
    _require_shape(array, shape)
    is_of_kind = np.issubdtype(array.dtype, kind) and array.dtype.isnative
    require(is_of_kind, f"an array holds {array.dtype}, not {kind.__name__}")
    require(np.isfinite([array.min(initial=0), array.max(initial=0)]).all(), "a number is not finite")


def require_csr(matrix: Any, shape: Shape, kind: type = np.float32) -> None:
    """The loader has already checked its indices against its shape."""
    require(sparse.issparse(matrix) and matrix.format == "csr", "a sparse matrix is not one of rows")
    _require_shape(matrix, shape)
    require_array(matrix.data, (None,), kind)


def require_indices(array: Any, shape: Shape, stop: int) -> None:
    """An array of whole numbers from 0 to `stop - 1`."""
    require_array(array, shape, np.signedinteger)
    require(((array >= 0) & (array < stop)).all(), f"an index is not between 0 and {stop - 1}")


def require_order(array: Any, length: int) -> None:
    require_indices(array, (length,), length)
    require(len(np.unique(array)) == length, "an order holds an index twice")


def require_tree(parents: np.ndarray, children: np.ndarray, n_nodes: int) -> None:
    """Node 0 is the root, and every other is one earlier node's child. `children` has a row a parent."""
    is_whole = n_nodes > 0 and np.array_equal(np.sort(children, axis=None), np.arange(1, n_nodes))
    require(is_whole and (children > parents[:, None]).all(), "its nodes do not form a tree")


def _require_shape(array: Any, shape: Shape) -> None:
    sizes = zip(array.shape, shape, strict=False)
    fits = array.ndim == len(shape) and all(wanted in (None, size) for size, wanted in sizes)
    require(fits, f"an array has the shape {array.shape}, not {shape}".replace("None", "any"))
