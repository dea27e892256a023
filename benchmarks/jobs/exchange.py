"""Writing a dataset's folds for a program that is not ours. `fits/_given.py` takes its scores back."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.store import Part, load
from benchmarks.errors import UserError
from benchmarks.jobs.fits._given import STAMP, stamp
from benchmarks.records import storage, written
from benchmarks.records.runs import Settings

_MOST_DENSE_LABELS = 2**28  # Cells of Y.


def write_folds(dataset: str, folds: list[Settings], workdir: Path, out: Path) -> None:
    """`folds` are the summaries of its prepared folds."""
    with written.replacing(out, f"splits {dataset}") as scratch:
        for number, fold in enumerate(folds):
            data, place = load(workdir / fold["folder"]), Path(dataset, f"fold-{number}")
            has_scores = any((out / place).glob("*-scores.*")) and (out / place / STAMP).is_file()
            if has_scores and storage.read_json(out / place / STAMP) != stamp(data):
                raise UserError(f"{out / place} holds scores for another split. Give another --out.")
            storage.write_json(scratch / place / STAMP, stamp(data))
            for name in "train", "validation", "test":
                arrays = _arrays(getattr(data, name), with_labels=name != "test")
                np.savez_compressed(scratch / place / name, label_names=data.label_names, **arrays)


def _arrays(part: Part, *, with_labels: bool) -> dict[str, Any]:
    matrices = {"X": part.X}
    if with_labels:
        Y = part.Y.astype(np.int32)  # Not int8, in which scikit-learn scrambles the labels after the 127th.
        matrices["Y"] = Y.toarray() if Y.shape[0] * Y.shape[1] <= _MOST_DENSE_LABELS else Y
    arrays = {"rows": part.rows}
    for name, matrix in matrices.items():
        if sparse.issparse(matrix):
            arrays |= {
                f"{name}_{key}": getattr(matrix, key) for key in ("data", "indices", "indptr", "shape")
            }
        else:
            arrays[name] = matrix
    return arrays
