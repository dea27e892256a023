"""MATLAB files, as Zhang's and the Lamda datasets are saved: `data`, and `target` as labels × rows."""

import math
from typing import Any

import numpy as np
from scipy import io, sparse

from benchmarks.data.readers import matrices
from benchmarks.data.readers.dataset import Dataset, Matrix, Options
from benchmarks.data.source import Source, listed, shown

_FEATURES = ("data", "x", "features")
_LABELS = ("target", "targets", "y", "labels", "label")


def read(sources: list[Source], options: Options) -> list[Dataset]:
    return matrices.agreeing(sources, [_dataset(source, options) for source in sources])


def _dataset(source: Source, options: Options) -> Dataset:
    variables = _variables(source)
    features = _names(source, variables, _FEATURES, "features")
    blocks = [_matrix(source, variables, name) for name in features]
    X, Y = _pooled(source, blocks, features), None
    if options.like is None:
        chosen = _LABELS if options.labels is None else [str(options.labels).lower()]
        labels = _names(source, variables, chosen, "labels (--labels names another)")
        if len(labels) != len(features):
            raise source.error(f"expected labels for each of {listed(features)}, found {listed(labels)}.")
        pairs = zip(labels, blocks, strict=True)
        Y = _pooled(source, [_by_row(source, variables, name, part.shape[0]) for name, part in pairs], labels)
    taken = [*features, *([] if Y is None else labels)]
    as_wide = [name for name, value in variables.items() if value.shape[1:] == X.shape[1:]]
    if unread := [name for name in as_wide if name not in taken and variables[name].shape[0] > 1]:
        source.warn(f"Not read, though as wide as the features: {listed(unread)}. Rows may be missing.")
    if len(blocks) == 2:
        rows = [blocks[0].shape[0], X.shape[0]]
        source.note(f"Its train and test rows are pooled. `test_rows: {rows}` in its entry keeps them apart.")
    names = features[0], "" if Y is None else labels[0]
    return matrices.dataset(source, X, Y, names=names, format="MATLAB", missing_allowed=True)


def _variables(source: Source) -> dict[str, Any]:
    with source.unpacked() as file:
        if file.read(10) == b"MATLAB 7.3":
            raise source.error(
                "is in MATLAB's format 7.3, which is not read. Save it again with save(..., '-v7')."
            )
        for _, shape, kind in io.whosmat(file):
            stored = max(shape) if kind in ("sparse", "logical") else math.prod(shape)
            source.check_size("stored values", stored)
        return {name: value for name, value in io.loadmat(file).items() if not name.startswith("__")}


def _names(source: Source, variables: dict[str, Any], usual: Any, what: str) -> list[str]:
    """One variable, or a train and a test one, in any case."""
    actual = {name.lower(): name for name in variables}
    for name in usual:
        for forms in ["{}"], ["train_{}", "test_{}"], ["{}_train", "{}_test"], ["train_{}"], ["test_{}"]:
            if all(form.format(name) in actual for form in forms):
                return [actual[form.format(name)] for form in forms]
    raise source.error(f"expected a variable {shown(usual[0])} for the {what}; found {listed(variables)}.")


def _matrix(source: Source, variables: dict[str, Any], name: str) -> Matrix:
    value = variables[name]
    if value.ndim != 2 or value.dtype.kind not in "biuf":
        raise source.error(f"expected {name} to be a matrix of numbers, not cells, a struct or text.")
    return sparse.csr_matrix(value) if sparse.issparse(value) else np.ascontiguousarray(value)


def _by_row(source: Source, variables: dict[str, Any], name: str, rows: int) -> Matrix:
    Y = _matrix(source, variables, name)
    by_column = Y.shape[1] == rows
    if Y.shape == (rows, rows):
        by_column = "target" in name.lower()
        source.warn(f"{name} is square, and is read as {'labels × rows' if by_column else 'rows × labels'}.")
    if not by_column:
        return Y
    return Y.T if isinstance(Y, np.ndarray) else Y.T.tocsr()


def _pooled(source: Source, blocks: list[Matrix], names: list[str]) -> Matrix:
    if len({block.shape[1] for block in blocks}) > 1:
        raise source.error(f"expected {listed(names)} to be equally wide.")
    return matrices.stack(blocks)
