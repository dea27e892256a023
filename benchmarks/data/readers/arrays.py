"""Files of whole matrices: NumPy's .npz, of which nothing is unpickled, and MATLAB's."""

import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile
from scipy import io, sparse

from benchmarks.data.readers.dataset import Dataset, Matrix, Numbered, Options, as_given
from benchmarks.data.readers.matrices import label_matrix, note_missing, row_of, stack
from benchmarks.data.readers.values import A_NUMBER, LARGEST
from benchmarks.data.source import Source, listed, shown

_KINDS = {"numbers": "biuf", "integers": "iu", "words": "USiuf"}
_MATLAB_FEATURES = ("data", "x", "features")
_MATLAB_LABELS = ("target", "targets", "y", "labels", "label")


def read_npz(sources: list[Source], options: Options) -> list[Dataset]:
    group_codes: dict[str, int] = {}
    datasets = []
    for source in sources:
        with source.unpacked() as file, NpzFile(file, allow_pickle=False) as archive:
            arrays, name = _Arrays(source, archive), str(options.labels or "Y")
            X = arrays.matrix("X", "features")
            Y = None if options.like else arrays.matrix(name, "labels")
            data = _dataset(source, X, Y, ("X", name), "NumPy .npz")
            if arrays.find("feature_names"):
                data.feature_names = arrays.words("feature_names", X.shape[1])
            if Y is not None and arrays.find("label_names"):
                data.label_names = arrays.words("label_names", Y.shape[1])
            if options.group is not None:
                words = arrays.words(options.group, X.shape[0])
                data.groups = np.array([group_codes.setdefault(word, len(group_codes)) for word in words])
            data.cells = {name: arrays.words(name, X.shape[0]) for name in options.texts}
            data.description = {"text": as_given(options.texts)}
        datasets.append(data)
    return _agreeing(sources, datasets)


class _Arrays:
    """An archive's arrays by name, in any case."""

    def __init__(self, source: Source, archive: Any) -> None:
        self.source, self.archive = source, archive

    def find(self, name: str) -> str | None:
        alike = (key for key in self.archive if key.lower() == name.lower())
        return name if name in self.archive else next(alike, None)

    def load(self, name: str, kinds: str, ndim: int) -> np.ndarray:
        if not (key := self.find(name)):
            raise self.source.error(f"expected an array named {shown(name)}, found {listed(self.archive)}.")
        self.source.check_size("stored values", self.archive.zip.getinfo(f"{key}.npy").file_size // 8)
        try:
            array = self.archive[key]
        except (ValueError, MemoryError) as error:
            if "allow_pickle" not in str(error):
                raise self.source.error(f"{name} is cut off, damaged or too large ({error}).") from None
            raise self.source.error(
                f"{name} holds pickled objects, which are never loaded. Save plain arrays, and a sparse "
                "matrix as X_data, X_indices, X_indptr and X_shape."
            ) from None
        if array.dtype.kind not in _KINDS[kinds] or array.ndim != ndim:
            found = f"{array.dtype} of shape {array.shape}"
            raise self.source.error(f"expected {name} to be a {ndim}-d array of {kinds}, found {found}.")
        return array

    def matrix(self, name: str, columns: str) -> Matrix:
        matrix = self._from_parts(name) if self.find(f"{name}_indptr") else self.load(name, "numbers", 2)
        self.source.check_size("rows", matrix.shape[0])
        self.source.check_size(columns, matrix.shape[1])
        return matrix

    def _from_parts(self, name: str) -> sparse.csr_matrix:
        parts = (f"{name}_{part}" for part in ("indptr", "indices", "shape"))
        indptr, indices, shape = (self.load(part, "integers", 1).astype(np.int64) for part in parts)
        data = self.load(f"{name}_data", "numbers", 1) if self.find(f"{name}_data") else np.ones(len(indices))
        try:
            if indptr[-1:].tolist() != [len(indices)] or (np.diff(indptr) < 0).any():
                raise ValueError("indptr does not rise to the number of indices")
            matrix = sparse.csr_matrix((data.astype(np.float64), indices, indptr), shape=tuple(shape))
            matrix.check_format(full_check=True)
        except ValueError as error:
            raise self.source.error(f"expected the parts of {name} to make a CSR matrix ({error}).") from None
        matrix.sum_duplicates()
        return matrix

    def words(self, name: str, count: int) -> list[str]:
        array = self.load(name, "words", 1)
        if array.dtype.kind == "U" and (array.view(f"{array.dtype.str[0]}u4") > sys.maxunicode).any():
            raise self.source.error(f"expected {name} to hold valid Unicode.")
        if len(array) != count:
            raise self.source.error(f"expected {count:,} entries in {name}, found {len(array):,}.")
        return [word.decode() if isinstance(word, bytes) else str(word) for word in array.tolist()]


def read_matlab(sources: list[Source], options: Options) -> list[Dataset]:
    """As Zhang's and the Lamda datasets are saved: `data`, and `target` as labels × rows."""
    return _agreeing(sources, [_matlab(source, options) for source in sources])


def _matlab(source: Source, options: Options) -> Dataset:
    with source.unpacked() as file:
        for _, shape, kind in io.whosmat(file):
            stored = max(shape) if kind in ("sparse", "logical") else math.prod(shape)
            source.check_size("stored values", stored)
        variables = {name: value for name, value in io.loadmat(file).items() if not name.startswith("__")}
    features = _take(source, variables, _MATLAB_FEATURES, "features")
    rows = [part.shape[0] for part in features.values()]
    X, Y, labels = _pooled(source, features), None, {}
    if options.like is None:
        usual = _MATLAB_LABELS if options.labels is None else [str(options.labels).lower()]
        labels = _take(source, variables, usual, "labels (--labels names another)")
        if len(labels) != len(features):
            raise source.error(f"expected labels for each of {listed(features)}, found {listed(labels)}.")
        named_rows = zip(labels, rows, strict=True)
        Y = _pooled(source, {name: _by_row(source, name, labels[name], n) for name, n in named_rows})
    others = {name: value.shape for name, value in variables.items() if name not in features | labels}
    if unread := [name for name, shape in others.items() if shape[1:] == X.shape[1:] and shape[0] > 1]:
        source.warn(f"Not read, though as wide as the features: {listed(unread)}. Rows may be missing.")
    if len(rows) == 2:
        test_rows = f"`test_rows: {[rows[0], sum(rows)]}`"
        source.note(f"Its train and test rows are pooled. {test_rows} in its entry keeps them apart.")
    return _dataset(source, X, Y, (" and ".join(features), " and ".join(labels)), "MATLAB")


def _take(source: Source, variables: dict[str, Any], usual: Sequence[str], what: str) -> dict[str, Matrix]:
    """One matrix, or a train and a test one. The names may be in any case."""
    actual = {name.lower(): name for name in variables}
    forms = ["{}"], ["train_{}", "test_{}"], ["{}_train", "{}_test"], ["train_{}"], ["test_{}"]
    choices = ([part.format(name) for part in form] for name in usual for form in forms)
    if not (names := next(filter(set(actual).issuperset, choices), None)):
        raise source.error(
            f"expected a variable {shown(usual[0])} for the {what}; found {listed(variables)}."
        )
    taken = {}
    for name in map(actual.__getitem__, names):
        value = variables[name]
        if value.ndim != 2 or value.dtype.kind not in "biuf":
            raise source.error(f"expected {name} to be a matrix of numbers, not cells, a struct or text.")
        taken[name] = sparse.csr_matrix(value) if sparse.issparse(value) else np.ascontiguousarray(value)
    return taken


def _by_row(source: Source, name: str, Y: Matrix, rows: int) -> Matrix:
    by_column = Y.shape[1] == rows
    if Y.shape == (rows, rows):
        by_column = "target" in name.lower()
        source.warn(f"{name} is square, and is read as {'labels × rows' if by_column else 'rows × labels'}.")
    return Y.T if by_column else Y


def _pooled(source: Source, parts: dict[str, Matrix]) -> Matrix:
    if len({part.shape[1] for part in parts.values()}) > 1:
        raise source.error(f"expected {listed(parts)} to be equally wide.")
    return stack(list(parts.values()))


def _dataset(source: Source, X: Matrix, Y: Matrix | None, names: tuple[str, str], format: str) -> Dataset:
    """`names` are the file's for X and Y. Y is None for new rows."""
    if Y is None:
        Y = sparse.csr_matrix((X.shape[0], 0))
    elif 0 in Y.shape or X.shape[0] != Y.shape[0]:
        expected = f"labels, and as many rows in {names[1]} as the {X.shape[0]:,} in {names[0]}"
        raise source.error(f"expected {expected}; found the shape {Y.shape}.")
    features, labels = (matrix if isinstance(matrix, np.ndarray) else matrix.data for matrix in (X, Y))
    is_missing = np.isnan(features) if format == "MATLAB" else False
    _require(source, names[0], X, (np.abs(features) <= np.float32(LARGEST)) | is_missing, A_NUMBER)
    if not (labels.size == Y.shape[0] * Y.shape[1] and (np.abs(labels) == 1).all()):
        _require(source, names[1], Y, (labels == 0) | (labels == 1), "0 or 1 (or every label -1 or 1)")
    note_missing(source, X := X.astype(np.float32, copy=False))
    numbers = list(Numbered(Y.shape[1]))
    return Dataset(
        X=X, Y=label_matrix(Y), feature_names=Numbered(X.shape[1]), label_names=numbers, format=format
    )


def _require(source: Source, name: str, matrix: Matrix, right: np.ndarray, expected: str) -> None:
    for entry in np.flatnonzero(~right)[:1]:
        if isinstance(matrix, np.ndarray):
            row, column = divmod(entry, matrix.shape[1])
        else:
            row, column = row_of(matrix.indptr, entry), matrix.indices[entry]
        found = str(matrix[row, column]).replace("nan", "NaN")
        raise source.error(f"expected {name}[{row}, {column}] to be {expected}, found {found}.")


def _agreeing(sources: list[Source], datasets: list[Dataset]) -> list[Dataset]:
    """The files of one dataset, with their columns in the first one's order."""
    features, labels, first = datasets[0].feature_names, datasets[0].label_names, sources[0].name
    for source, data in zip(sources, datasets, strict=True):
        data.X = in_order(source, data.X, data.feature_names, features, f"features of {first}")
        data.Y = in_order(source, data.Y, data.label_names, labels, f"labels of {first}")
        data.feature_names, data.label_names = features, labels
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
