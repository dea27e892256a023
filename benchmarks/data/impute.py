"""Filling missing feature values from the training rows alone."""

from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.errors import UserError

BLOCK_ROWS = 8192


def impute(X: Any, train: np.ndarray) -> tuple[Any, int]:
    """X with each NaN replaced by its column's mean over `train` (0 if it has none), and their number."""
    missing = _count_missing(X)
    return (filled(X, column_means(X, train)) if missing else X), missing


def column_means(X: Any, rows: np.ndarray) -> np.ndarray:
    totals, counts = np.zeros(X.shape[1]), np.full(X.shape[1], len(rows))
    for start in range(0, len(rows), BLOCK_ROWS):
        block = sparse.csr_array(X[rows[start : start + BLOCK_ROWS]])
        gaps = np.isnan(block.data)
        totals += np.bincount(block.indices[~gaps], weights=block.data[~gaps], minlength=X.shape[1])
        counts -= np.bincount(block.indices[gaps], minlength=X.shape[1])
    return (totals / np.maximum(counts, 1)).astype(np.float32)


def filled(X: Any, means: np.ndarray) -> Any:
    if not sparse.issparse(X):
        return np.where(np.isnan(X), means, X)
    X = X.copy()
    X.data = np.where(np.isnan(X.data), means[X.indices], X.data)
    return X


def _count_missing(X: Any) -> int:
    missing = 0
    for start in range(0, X.shape[0], BLOCK_ROWS):
        block = X[start : start + BLOCK_ROWS]
        values = block.data if sparse.issparse(block) else block
        if (np.abs(values) > np.finfo(np.float32).max).any():
            raise UserError("The features hold a value that is infinite, or too large for 32-bit floats.")
        missing += int(np.isnan(values).sum())
    return missing
