"""Features and labels that come as two matrices, checked."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Dataset, Matrix, Numbered, label_matrix
from benchmarks.data.readers.source import Source, listed
from benchmarks.data.readers.table import note_missing
from benchmarks.data.readers.values import A_NUMBER, LARGEST, row_of


def dataset(
    source: Source,
    X: Matrix,
    Y: Matrix | None,
    *,
    names: tuple[str, str],
    format: str,
    missing_allowed: bool = False,
) -> Dataset:
    """`names` are the file's for X and Y. Y is None for new rows."""
    if Y is not None and 0 in Y.shape:
        raise source.error(f"expected rows and labels, found {names[1]} of shape {Y.shape}.")
    Y = sparse.csr_matrix((X.shape[0], 0)) if Y is None else Y
    if X.shape[0] != Y.shape[0]:
        expected = f"as many rows in {names[1]} as the {X.shape[0]:,} in {names[0]}"
        raise source.error(f"expected {expected}, found {Y.shape[0]:,}.")
    features, labels = (matrix if isinstance(matrix, np.ndarray) else matrix.data for matrix in (X, Y))
    in_range = np.abs(features) <= np.float32(LARGEST)
    _require(source, names[0], X, in_range | np.isnan(features) if missing_allowed else in_range, A_NUMBER)
    if not (labels.size == Y.shape[0] * Y.shape[1] and (np.abs(labels) == 1).all()):
        _require(source, names[1], Y, (labels == 0) | (labels == 1), "0 or 1 (or every label -1 or 1)")
    note_missing(source, X := X.astype(np.float32, copy=False))
    return Dataset(
        X=X,
        Y=label_matrix(Y),
        feature_names=Numbered(X.shape[1]),
        label_names=list(Numbered(Y.shape[1])),
        format=format,
    )


def agreeing(sources: list[Source], datasets: list[Dataset]) -> list[Dataset]:
    """The files of one dataset, with their columns in the first one's order."""
    first = datasets[0]
    for source, data in zip(sources[1:], datasets[1:], strict=True):
        data.X = in_order(
            source, data.X, data.feature_names, first.feature_names, f"features of {sources[0].name}"
        )
        data.Y = in_order(source, data.Y, data.label_names, first.label_names, f"labels of {sources[0].name}")
        data.feature_names, data.label_names = first.feature_names, first.label_names
    return datasets


def in_order(
    source: Source, matrix: Matrix, names: Sequence[str], wanted: Sequence[str], what: str
) -> Matrix:
    if names == wanted:
        return matrix
    if len(names) != len(wanted):
        raise source.error(f"expected the {len(wanted):,} {what}, found {len(names):,}.")
    position = {name: place for place, name in enumerate(names)}
    if len(position) < len(names) or position.keys() != set(wanted):
        absent = [name for name in wanted if name not in position] or names
        raise source.error(f"expected the {len(wanted):,} {what}, each once; see {listed(absent)}.")
    return matrix[:, [position[name] for name in wanted]]


def _require(source: Source, name: str, matrix: Matrix, right: np.ndarray, expected: str) -> None:
    if right.all():
        return
    entry = int(right.argmin())
    if isinstance(matrix, np.ndarray):
        row, column = divmod(entry, matrix.shape[1])
    else:
        row, column = row_of(matrix.indptr, entry), matrix.indices[entry]
    found = str(matrix[row, column]).replace("nan", "NaN")
    raise source.error(f"expected {name}[{row}, {column}] to be {expected}, found {found}.")
