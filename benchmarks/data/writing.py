"""Writing a prepared dataset, in the form that `store.py` reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.records.storage import atomic

BLOCK_ROWS = 8192


def save_part(folder: Path, part: str, arrays: dict[str, Any], rows: np.ndarray) -> list[str]:
    """Those `rows` of each array that is not None. Returns the files' names."""
    files = []
    for key, array in arrays.items():
        if array is None:
            continue
        if sparse.issparse(array) or array.ndim == 1:
            files.append(save_array(folder, f"{part}-{key}", array[rows]))
        else:
            files.append(f"{part}-{key}.npy")
            blocks = (array[rows[start : start + BLOCK_ROWS]] for start in range(0, len(rows), BLOCK_ROWS))
            save_blocks(folder / files[-1], (len(rows), array.shape[1]), blocks)
    return files


def save_array(folder: Path, stem: str, array: Any) -> str:
    """Returns the file's name."""
    name = f"{stem}.npz" if sparse.issparse(array) else f"{stem}.npy"
    with atomic(folder / name) as scratch:
        if sparse.issparse(array):
            sparse.save_npz(scratch, _canonical(array), compressed=False)
        else:
            np.save(scratch, array)
    return name


def save_blocks(path: Path, shape: tuple[int, int], blocks: Iterable[np.ndarray]) -> None:
    """A float32 matrix from consecutive blocks of its rows, since it may be larger than memory."""
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": shape})
        file.writelines(block.astype("<f4", copy=False).tobytes() for block in blocks)


def _canonical(matrix: Any) -> sparse.csr_array:
    matrix = sparse.csr_array(matrix, dtype=np.float32)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    # LIBLINEAR takes no other width of index.
    if max(matrix.nnz, *matrix.shape) < 2**31:
        matrix.indices, matrix.indptr = (
            array.astype(np.int32, copy=False) for array in (matrix.indices, matrix.indptr)
        )
    return matrix
