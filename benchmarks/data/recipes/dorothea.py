"""Dorothea's training and validation rows, pooled. The labels of its test rows were never published."""

from pathlib import Path

import numpy as np
from scipy import io, sparse

from benchmarks.data.catalogue import Entry
from benchmarks.data.recipes._folds import in_folds
from benchmarks.data.rows import Rows


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    stored = io.loadmat(files["dorothea.mat"])
    X = sparse.vstack([stored[f"X_{part}"] for part in ("train", "valid", "test")], format="csr")
    labels = np.concatenate([stored["Y_train"].ravel(), np.loadtxt(files["dorothea_valid.labels"])])
    return in_folds(X, labels > 0, entry)
