"""Building, checking and aligning matrices of features and labels, dense or sparse."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from benchmarks.data.readers.dataset import Dataset, Matrix, Numbered
from benchmarks.data.readers.values import A_NUMBER, LARGEST
from benchmarks.data.source import Source, listed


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


def sparse_rows(
    source: Source,
    indices: np.ndarray,
    values: np.ndarray,
    *,
    counts: Sequence[int],
    lines: Sequence[int],
    width: int,
    what: str,
) -> sparse.csr_matrix:
    """Rows of `counts` entries each. `what` says which indices the width allows."""
    indptr = np.cumsum([0, *counts])
    if (outside := np.flatnonzero(indices >= width)).size:
        line = lines[row_of(indptr, outside[0])]
        raise source.error(f"expected {what}, found the index {indices[outside[0]]}.", line)
    entries = (values.astype(np.float32), indices.astype(np.int32), indptr)
    rows = sparse.csr_matrix(entries, shape=(len(counts), width))
    if not rows.has_canonical_format:
        rows.sort_indices()
        row = np.repeat(np.arange(len(counts)), counts)
        if (repeats := np.flatnonzero((np.diff(rows.indices) == 0) & (np.diff(row) == 0))).size:
            index, line = rows.indices[repeats[0]], lines[row[repeats[0]]]
            raise source.error(f"expected each index once in a row, found {index} twice.", line)
    return rows


def row_of(indptr: np.ndarray, entry: int) -> int:
    return int(np.searchsorted(indptr, entry, side="right")) - 1


def label_matrix(matrix: Matrix) -> sparse.csr_matrix:
    """Ones wherever `matrix` is positive."""
    return sparse.csr_matrix(matrix > 0, dtype=np.int32)


def tag_matrix(rows: Sequence[Sequence[str]], names: Sequence[str]) -> sparse.csr_matrix:
    """One column for each of `names`, on in the rows that list it."""
    position = {name: column for column, name in enumerate(names)}
    columns = [sorted({position[tag] for tag in tags}) for tags in rows]
    indices = np.array([column for row in columns for column in row], dtype=np.int32)
    indptr = np.cumsum([0, *map(len, columns)])
    return sparse.csr_matrix(
        (np.ones(len(indices), np.int32), indices, indptr), shape=(len(rows), len(names))
    )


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
