"""NumPy's .npz, with X and Y dense or as CSR parts. Nothing is unpickled."""

import math
import sys
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from benchmarks.data.readers import matrices
from benchmarks.data.readers.dataset import Dataset, Matrix, Numbered, Options
from benchmarks.data.source import Source, listed, shown
from benchmarks.errors import UserError

_KINDS = {"numbers": "biuf", "integers": "iu", "words": "USiuf"}


def read(sources: list[Source], options: Options) -> list[Dataset]:
    group_codes: dict[Any, int] = {}
    datasets = []
    for source in sources:
        with source.unpacked() as file, zipfile.ZipFile(file) as archive:
            datasets.append(_dataset(Arrays(source, archive), options, group_codes))
    return matrices.agreeing(sources, datasets)


class Arrays:
    """An archive's arrays by name, in any case, each checked before it is loaded."""

    def __init__(self, source: Source, archive: zipfile.ZipFile) -> None:
        self.source, self.archive = source, archive
        self.members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

    def find(self, name: str) -> zipfile.ZipInfo | None:
        alike = (member for key, member in self.members.items() if key.lower() == name.lower())
        return self.members.get(name) or next(alike, None)

    def load(self, name: str, *, kinds: str, ndim: int) -> np.ndarray:
        if not (member := self.find(name)):
            raise self.source.error(f"expected an array named {shown(name)}, found {listed(self.members)}.")
        with self.archive.open(member) as stream:
            is_first_version = npy.read_magic(stream) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, _, dtype = read_header(stream)
            if dtype.hasobject:
                raise self.source.error(
                    f"{name} holds pickled objects, which are never loaded. Save plain arrays, and a sparse "
                    "matrix as X_data, X_indices, X_indptr and X_shape."
                )
            if dtype.kind not in _KINDS[kinds] or len(shape) != ndim:
                expected = f"a {ndim}-d array of {kinds}"
                raise self.source.error(f"expected {name} to be {expected}, found {dtype} of shape {shape}.")
            self.source.check_size("stored values", math.prod(shape))
            if math.prod(shape) * max(dtype.itemsize, 1) > member.file_size:
                raise self.source.error(f"{name} is cut off: its header promises the shape {shape}.")
            stream.seek(0)
            return npy.read_array(stream, allow_pickle=False)

    def matrix(self, name: str, columns: str) -> Matrix:
        if not self.find(f"{name}_indptr"):
            matrix = self.load(name, kinds="numbers", ndim=2)
            self._check_shape(matrix.shape, columns)
            return matrix
        indptr, indices, shape = (
            self.load(f"{name}_{part}", kinds="integers", ndim=1).astype(np.int64)
            for part in ("indptr", "indices", "shape")
        )
        has_data = self.find(f"{name}_data")
        data = self.load(f"{name}_data", kinds="numbers", ndim=1) if has_data else np.ones(len(indices))
        try:
            self._check_shape(shape.tolist(), columns)
            if indptr[-1:].tolist() != [len(indices)] or (np.diff(indptr) < 0).any():
                raise ValueError("indptr does not rise to the number of indices")
            matrix = sparse.csr_matrix((data.astype(np.float64), indices, indptr), shape=tuple(shape))
            matrix.check_format(full_check=True)
        except UserError:
            raise
        except ValueError as error:
            raise self.source.error(f"expected the parts of {name} to make a CSR matrix ({error}).") from None
        matrix.sum_duplicates()
        return matrix

    def _check_shape(self, shape: Sequence[int], columns: str) -> None:
        for what, count in zip(("rows", columns), shape, strict=True):
            self.source.check_size(what, count)

    def words(self, name: str, count: int) -> list[str]:
        array = self.load(name, kinds="words", ndim=1)
        if array.dtype.kind == "U" and (array.view(f"{array.dtype.str[0]}u4") > sys.maxunicode).any():
            raise self.source.error(f"expected {name} to hold valid Unicode.")
        words = array.tolist()
        if len(words) != count:
            raise self.source.error(f"expected {count:,} entries in {name}, found {len(words):,}.")
        return [word.decode() if isinstance(word, bytes) else str(word) for word in words]

    def names(self, name: str, count: int) -> Sequence[str]:
        return self.words(name, count) if self.find(name) else Numbered(count)


def _dataset(arrays: Arrays, options: Options, group_codes: dict[Any, int]) -> Dataset:
    source, name = arrays.source, "Y" if options.labels is None else str(options.labels)
    X = arrays.matrix("X", "features")
    Y = None if options.like else arrays.matrix(name, "labels")
    data = matrices.dataset(source, X, Y, names=("X", name), format="NumPy .npz")
    data.feature_names = arrays.names("feature_names", X.shape[1])
    if Y is not None:
        data.label_names = list(arrays.names("label_names", Y.shape[1]))
    if options.group is not None:
        words = arrays.words(options.group, X.shape[0])
        data.groups = np.array([group_codes.setdefault(word, len(group_codes)) for word in words])
    if options.text is not None:
        data.texts, data.description = arrays.words(options.text, X.shape[0]), {"text": options.text}
    return data
