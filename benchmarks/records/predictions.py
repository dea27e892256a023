"""What a fit predicted, as it is stored: one `.npz` file for all of the fit's parts.

Its `heading` is JSON. For each part and field it gives a kind, then the names of the arrays that hold it.
Its `packed` gives the type and shape of each array that `_packed` compressed. Format 2 compressed none.
"""

from __future__ import annotations

import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy  # It loads `scipy.sparse` on first use, which spares `plan` the wait.

from benchmarks.errors import UserError
from benchmarks.records import storage
from benchmarks.records.formats import FORMAT_VERSION, Damaged, check_version

BEST = 100  # Labels kept for each row where the whole matrix is too large.
# Measured on Delicious. A row has its number, its true labels and five sets of decisions.
_BYTES_A_SCORE, _BYTES_A_LABEL_NUMBER, _BYTES_A_ROW, _BYTES_A_FILE = 3.4, 2, 100, 15_000


class BestScores(NamedTuple):
    """Each row's best labels. All its others count as tied, at the row's lowest score."""

    labels: np.ndarray
    scores: np.ndarray
    lowest: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> BestScores:
        labels = np.argpartition(scores, -BEST, axis=1)[:, -BEST:].astype(np.int32)
        return cls(labels, np.take_along_axis(scores, labels, axis=1), scores.min(axis=1))

    def filled(self, rows: slice, n_labels: int) -> np.ndarray:
        scores = np.repeat(self.lowest[rows, None], n_labels, axis=1)
        np.put_along_axis(scores, self.labels[rows], self.scores[rows], axis=1)
        return scores


@dataclass(frozen=True)
class Predictions:
    """For some rows and labels. The poster's task has one label, and no decisions."""

    truth: scipy.sparse.csr_array
    scores: np.ndarray | BestScores | None = None
    decisions: scipy.sparse.csr_array | None = None
    rows: np.ndarray | None = None  # Their numbers in the dataset's files.
    groups: np.ndarray | None = None  # Rows of one group are resampled together.
    label_names: np.ndarray | None = None
    training_counts: np.ndarray | None = None  # How many training rows have each label.
    training_rows: np.ndarray | None = None  # How many there are.
    places: np.ndarray | None = None  # What `places_of` gave, where only the best scores are kept.


def is_kept_whole(rows: float, labels: int, matrix_mb: float) -> bool:
    """Whether a part keeps all of its scores, or else only each row's best."""
    return 4 * rows * labels <= 1e6 * matrix_mb or labels <= 2 * BEST


def estimated_mb(rows: int, labels: int, matrix_mb: float) -> float:
    """The size of a fit's file, for its validation and test rows together. Tied scores take less."""
    if is_kept_whole(rows / 2, labels, matrix_mb):
        scores = labels * _BYTES_A_SCORE
    else:
        scores = BEST * (_BYTES_A_SCORE + _BYTES_A_LABEL_NUMBER)
    return (_BYTES_A_FILE + rows * (scores + _BYTES_A_ROW)) / 1e6


def marks(predicted: np.ndarray) -> scipy.sparse.csr_array:
    """The same as `csr_array(predicted)` for booleans, in a tenth of the time."""
    rows, labels = np.divmod(np.flatnonzero(predicted), predicted.shape[1])
    starts = np.searchsorted(rows, np.arange(len(predicted) + 1))
    return _ones(labels.astype(np.int32), starts, np.array(predicted.shape))


def write(path: Path, parts: Mapping[str, Predictions]) -> None:
    """Nothing is rounded. What several parts share is stored once."""
    arrays: dict[str, np.ndarray] = {}
    entries: dict[int, list[str]] = {}

    def named(array: np.ndarray) -> str:
        name = str(len(arrays))
        arrays[name] = np.asarray(array)
        return name

    def entry(value: Any) -> list[str]:
        if id(value) not in entries:
            kind, pieces = _in_pieces(value)
            entries[id(value)] = [kind, *map(named, pieces)]
        return entries[id(value)]

    if "" in parts and "g2" in parts and (columns := _columns(parts["g2"], parts[""])) is not None:
        _, all_scores = entry(parts[""].scores)
        entries[id(parts["g2"].scores)] = ["columns", all_scores, named(columns)]
    contents = {
        part: {f.name: entry(value) for f in fields(found) if (value := getattr(found, f.name)) is not None}
        for part, found in parts.items()
    }
    layouts = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    heading = json.dumps({"format_version": FORMAT_VERSION, "parts": contents, "packed": layouts})
    packed: dict[str, Any] = {name: _packed(array) for name, array in arrays.items()}
    with storage.atomic(path) as scratch:
        np.savez(scratch, heading=np.frombuffer(heading.encode(), np.uint8), **packed)


def read(path: Path, *wanted: str) -> Iterator[tuple[str, Predictions]]:
    """Those of the `wanted` parts that there are, or else every part."""
    try:
        with np.load(path) as stored:
            heading = json.loads(stored["heading"].tobytes())
            check_version(path, heading)
            layouts = heading.get("packed", {})

            @cache
            def array(name: str) -> np.ndarray:
                return _unpacked(stored[name], *layouts[name]) if name in layouts else stored[name]

            for part, entries in heading["parts"].items():
                if part in wanted or not wanted:
                    found = {
                        field: _FROM_PIECES[kind](*map(array, names))
                        for field, (kind, *names) in entries.items()
                    }
                    yield part, Predictions(**found)
    except UserError:  # A newer release's file is not damaged.
        raise
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise Damaged(f"{path} is damaged: {error}.") from error


def _columns(some: Predictions, whole: Predictions) -> np.ndarray | None:
    """Which columns of the scores of `whole` are those of `some`, if any are."""
    if some.label_names is None or whole.label_names is None:
        return None
    if not isinstance(some.scores, np.ndarray) or not isinstance(whole.scores, np.ndarray):
        return None
    numbers = {name: number for number, name in enumerate(whole.label_names)}
    columns = np.array([numbers[name] for name in some.label_names])
    return columns if np.array_equal(whole.scores.take(columns, axis=1), some.scores) else None


def _packed(array: np.ndarray) -> np.ndarray:
    """Zstandard on each value's first byte, then on each one's second, and so on: like bytes pack better."""
    import pyarrow as pa

    by_value = array.ravel().view(np.uint8).reshape(-1, array.itemsize)
    return np.frombuffer(pa.compress(by_value.T.copy(), "zstd"), np.uint8)


def _unpacked(packed: np.ndarray, dtype: str, shape: list[int]) -> np.ndarray:
    import pyarrow as pa

    size, itemsize = math.prod(shape), np.dtype(dtype).itemsize
    by_byte = np.frombuffer(pa.decompress(packed, size * itemsize, "zstd"), np.uint8).reshape(itemsize, size)
    return np.stack(list(by_byte), axis=1).view(dtype).reshape(shape)


def _in_pieces(value: Any) -> tuple[str, list[np.ndarray]]:
    if scipy.sparse.issparse(value):
        return "marks", [value.indices, value.indptr, np.array(value.shape)]
    return ("best", list(value)) if isinstance(value, BestScores) else ("array", [value])


def _ones(labels: np.ndarray, starts: np.ndarray, shape: np.ndarray) -> scipy.sparse.csr_array:
    return scipy.sparse.csr_array((np.ones(len(labels), np.float32), labels, starts), shape=tuple(shape))


_FROM_PIECES: dict[str, Any] = {
    "marks": _ones,
    "best": BestScores,
    "array": np.asarray,
    "columns": lambda scores, columns: scores.take(columns, axis=1),
}
