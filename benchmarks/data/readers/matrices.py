"""Building matrices of features and labels, dense or sparse."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Matrix
from benchmarks.data.source import Line, Source, blocks


def stack_blocks(
    source: Source, lines: Iterable[Line], parse: Callable[[list[Line]], Matrix]
) -> tuple[Any, np.ndarray]:
    """The matrix of all the lines, parsed a block at a time, and the number of each row's line."""
    parts, numbers, stored = [], [], 0
    for block in blocks(lines):
        parts.append(parse(block))
        numbers += [number for number, _ in block]
        stored += parts[-1].size
        source.check_size("rows", len(numbers))
        source.check_size("stored values", stored)
    if not parts:
        raise source.error("expected rows of data, found none.")
    return stack(parts), np.array(numbers)


def sparse_rows(
    source: Source, indices: np.ndarray, values: np.ndarray, counts: list[int], lines: list[int], width: int
) -> sparse.csr_matrix:
    """Rows of `counts` entries each."""
    entries = (values.astype(np.float32), indices.astype(np.int32), np.cumsum([0, *counts]))
    rows = sparse.csr_matrix(entries, shape=(len(counts), width))
    rows.sort_indices()
    line = np.repeat(lines, counts)
    for entry in np.flatnonzero((np.diff(rows.indices) == 0) & (np.diff(line) == 0))[:1]:
        message = f"expected each index once in a row, found {rows.indices[entry]} twice."
        raise source.error(message, line[entry])
    return rows


def row_of(indptr: np.ndarray, entry: int) -> int:
    return int(np.searchsorted(indptr, entry, side="right")) - 1


def label_matrix(matrix: Matrix) -> sparse.csr_matrix:
    """Ones wherever `matrix` is positive."""
    return sparse.csr_matrix(matrix > 0, dtype=np.int32)


def stack(parts: list[Matrix]) -> Matrix:
    """Blocks of rows as one matrix, which is sparse if any block is."""
    if any(map(sparse.issparse, parts)):
        return sparse.vstack([sparse.csr_matrix(part) for part in parts], format="csr")
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def note_missing(source: Source, X: Matrix) -> None:
    if missing := np.count_nonzero(np.isnan(X if isinstance(X, np.ndarray) else X.data)):
        source.note(f"Missing feature values: {missing:,}. A run imputes them from its training rows.")


def dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
