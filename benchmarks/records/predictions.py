"""What a fit predicted, as it is stored: one `.npz` file for all of the fit's parts."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from benchmarks.records import storage
from benchmarks.records.formats import FORMAT_VERSION, Damaged, check_version

BEST = 100  # Labels kept for each row where the whole matrix is too large.


class BestScores(NamedTuple):
    """Each row's best labels. All its others count as tied, at the row's lowest score."""

    labels: np.ndarray
    scores: np.ndarray
    lowest: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> "BestScores":
        labels = np.argpartition(scores, -BEST, axis=1)[:, -BEST:].astype(np.int32)
        return cls(labels, np.take_along_axis(scores, labels, axis=1), scores.min(axis=1))

    def filled(self, rows: slice, n_labels: int) -> np.ndarray:
        scores = np.repeat(self.lowest[rows, None], n_labels, axis=1)
        np.put_along_axis(scores, self.labels[rows], self.scores[rows], axis=1)
        return scores


@dataclass(frozen=True)
class Predictions:
    """For some rows and labels. The poster's task has one label, and no decisions."""

    truth: sparse.csr_array
    scores: np.ndarray | BestScores | None = None
    decisions: sparse.csr_array | None = None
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
    """The size of a fit's file, for its validation and test rows together."""
    return rows * (4 * labels if is_kept_whole(rows / 2, labels, matrix_mb) else 8 * BEST) / 1e6


def marks(predicted: np.ndarray) -> sparse.csr_array:
    """The same as `csr_array(predicted)` for booleans, in a tenth of the time."""
    rows, labels = np.divmod(np.flatnonzero(predicted), predicted.shape[1])
    starts = np.searchsorted(rows, np.arange(len(predicted) + 1))
    return _ones(labels.astype(np.int32), starts, np.array(predicted.shape))


def write(path: Path, parts: Mapping[str, Predictions]) -> None:
    """An array that several parts share is stored once."""
    arrays: dict[str, Any] = {}
    places: dict[int, list[str]] = {}

    def place(value: Any) -> list[str]:
        if id(value) not in places:
            kind, pieces = _in_pieces(value)
            names = [str(len(arrays) + number) for number in range(len(pieces))]
            arrays.update(zip(names, pieces, strict=True))
            places[id(value)] = [kind, *names]
        return places[id(value)]

    contents = {
        part: {f.name: place(value) for f in fields(found) if (value := getattr(found, f.name)) is not None}
        for part, found in parts.items()
    }
    heading = json.dumps({"format_version": FORMAT_VERSION, "parts": contents})
    with storage.atomic(path) as scratch:
        np.savez(scratch, heading=np.frombuffer(heading.encode(), np.uint8), **arrays)


def read(path: Path, *wanted: str) -> Iterator[tuple[str, Predictions]]:
    """Those of the `wanted` parts that there are, or else every part, one at a time."""
    try:
        with np.load(path) as stored:
            heading = json.loads(stored["heading"].tobytes())
            check_version(path, heading)
            for part, places in heading["parts"].items():
                if part in wanted or not wanted:
                    found = {
                        field: _FROM_PIECES[kind](*(stored[name] for name in names))
                        for field, (kind, *names) in places.items()
                    }
                    yield part, Predictions(**found)
    except (KeyError, EOFError, zipfile.BadZipFile) as error:
        raise Damaged(f"{path} is damaged: {error}.") from error


def _in_pieces(value: Any) -> tuple[str, list[np.ndarray]]:
    if sparse.issparse(value):
        return "marks", [value.indices, value.indptr, np.array(value.shape)]
    return ("best", list(value)) if isinstance(value, BestScores) else ("array", [value])


def _ones(labels: np.ndarray, starts: np.ndarray, shape: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels), np.float32), labels, starts), shape=tuple(shape))


_FROM_PIECES: dict[str, Any] = {"marks": _ones, "best": BestScores, "array": np.asarray}
