"""Ready-made features and labels, each one matrix in an `.npy` or `.npz` file."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.catalogue import Entry
from benchmarks.data.rows import Rows
from benchmarks.errors import UserError


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    if files:
        features, labels = files["features.npy"], files["labels.npz"]
    elif "features" in entry and str(entry.get("labels")).lower().endswith((".npy", ".npz")):
        features, labels = Path(entry["features"]), Path(entry["labels"])
    else:
        raise UserError("Ready-made arrays need `features` and `labels`, each an .npy or .npz file.")

    X, Y = _matrix(features), _matrix(labels)
    if X.shape[0] != Y.shape[0]:
        raise UserError(f"{features} has {X.shape[0]:,} rows, but {labels} has {Y.shape[0]:,}.")
    Y = sparse.csr_array(Y)
    Y.sum_duplicates()
    Y.eliminate_zeros()
    if (Y.data != 1).any():
        raise UserError(f"{labels} holds the value {Y.data[Y.data != 1][0]}; labels must be 0 or 1.")
    names = [str(column) for column in range(Y.shape[1])]
    return Rows(X=X, Y=Y.astype(np.float32), label_names=names, notes=["Features are ready-made."])


def _matrix(path: Path) -> Any:
    try:
        matrix = _load(path)
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(
            f"{path} is not one matrix as saved by numpy.save, numpy.savez or scipy.sparse.save_npz. "
            "Pickled objects are never loaded."
        ) from error
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise UserError(f"{path} holds {matrix.dtype} of shape {matrix.shape}; expected a matrix of numbers.")
    return matrix


def _load(path: Path) -> Any:
    stored = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(stored, np.ndarray):
        return stored
    with stored:
        if "format" not in stored:
            (name,) = stored.files
            return stored[name]
    matrix = sparse.load_npz(path)
    if matrix.format != "coo":
        matrix.check_format(full_check=True)
    return sparse.csr_array(matrix)
