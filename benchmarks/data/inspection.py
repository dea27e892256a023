"""What a data file holds."""

import os
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.audit import audit
from benchmarks.data.catalogue import entry_for_file
from benchmarks.data.readers import read, read_binary
from benchmarks.data.readers.dataset import Dataset, LabelSpec, Numbered, label_matrix
from benchmarks.data.readers.source import listed
from benchmarks.data.split import PARTS, shuffled_split
from benchmarks.errors import UserError

_RUNS_AS_BINARY = "A run takes this file as the poster's binary task, and cuts it 40/30/30, not as above."


def inspect(path: str | os.PathLike[str], labels: LabelSpec = None) -> dict[str, Any]:
    """A file's shape, notes and audit, ready for JSON. The audit splits the labelled rows as a run would."""
    data = _read_either_task(path, labels)
    X, Y = data.X, data.Y
    is_labelled = Y.getnnz(axis=1) > 0
    labelled = np.flatnonzero(is_labelled)
    split = {name: labelled[rows] for name, rows in zip(PARTS, shuffled_split(len(labelled)), strict=True)}
    parts = {name: (X[rows], Y[rows]) for name, rows in split.items()}
    unlabelled_rows = Y.shape[0] - len(labelled)
    values = X if isinstance(X, np.ndarray) else X.data
    present = ~np.isnan(values)
    runs_as_binary = entry_for_file(str(path))[1].get("task") == "binary" and labels is None
    return {
        "file": str(path),
        "format": data.format,
        "rows": int(X.shape[0]),
        "features": int(X.shape[1]),
        "labels": int(Y.shape[1]),
        "cardinality": Y.nnz / Y.shape[0],
        "unlabelled_rows": unlabelled_rows,
        "label_names": data.label_names,
        "feature_sum": float(values.sum(dtype=np.float64, where=present)),
        "missing_values": int(values.size - np.count_nonzero(present)),
        "sparse": sparse.issparse(X),
        "split": {name: len(rows) for name, rows in split.items()},
        "audit": audit(parts | {"unlabelled": (X[~is_labelled], None)})
        | {"unlabelled_rows": unlabelled_rows},
        "notes": data.notes + [_RUNS_AS_BINARY] * runs_as_binary,
    }


def _read_either_task(path: str | os.PathLike[str], labels: LabelSpec) -> Dataset:
    try:
        return read(path, labels)
    except UserError:
        with suppress(UserError):
            [(X, y)] = read_binary([path])
            if labels is None and set(y.tolist()) <= {-1, 1}:
                Y = label_matrix(np.column_stack([-y, y]))
                names = Numbered(X.shape[1])
                return Dataset(
                    X=X, Y=Y, feature_names=names, label_names=["-1", "1"], format="binary svmlight"
                )
        raise


def describe(facts: dict[str, Any]) -> str:
    """The facts of `inspect` as plain text."""
    found = facts["audit"]
    rows = {
        "Format": facts["format"],
        "Rows": f"{facts['rows']:,}",
        "Features": f"{facts['features']:,} ({'sparse' if facts['sparse'] else 'dense'})",
        "Labels": f"{facts['labels']:,} ({listed(facts['label_names'])})",
        "Labels a row": f"{facts['cardinality']:.3f}",
        "Sum of features": f"{facts['feature_sum']:.7g}",
        "Missing values": f"{facts['missing_values']:,}",
        "Unlabelled rows": f"{facts['unlabelled_rows']:,}",
        "Constant columns": _count(found["constant_columns"]),
        "Duplicate rows": _count(found["duplicate_rows"]),
        "Split of labelled rows": _by_part(facts["split"]),
        "Labels absent": _by_part(found["labels_absent"]),
        "Test rows also in train": _count(found["test_rows_in_train"]),
    }
    width = max(map(len, rows))
    lines = [f"  {name:<{width}}  {value}" for name, value in rows.items()]
    return "\n".join([facts["file"], *lines, *(f"Note: {note}" for note in facts["notes"])])


def _count(count: int | None) -> str:
    return "not checked (no features)" if count is None else f"{count:,}"


def _by_part(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
