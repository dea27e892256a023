"""What a data file holds."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data.audit import audit
from benchmarks.data.catalogue import entry_for_file
from benchmarks.data.readers import read, read_binary
from benchmarks.data.readers.dataset import Dataset, LabelSpec, Numbered
from benchmarks.data.readers.matrices import label_matrix
from benchmarks.data.source import listed, shown
from benchmarks.data.split import PARTS, split_labelled
from benchmarks.errors import UserError

_RUNS_AS_BINARY = "A run takes this file as the poster's binary task, and cuts it 40/30/30, not as above."


def inspect(path: str | os.PathLike[str], labels: LabelSpec = None, **reading: Any) -> dict[str, Any]:
    """A file's shape, notes, warnings and audit, ready for JSON. `reading` holds the options of `read`.

    The audit splits the labelled rows as a run would.
    """
    runs_as_binary = (
        labels is None and Path(path).is_file() and entry_for_file(Path(path))[1]["task"] == "binary"
    )
    data = _read_either_task(path, reading) if runs_as_binary else read(path, labels, **reading)
    if runs_as_binary:
        data.notes.append(_RUNS_AS_BINARY)
    X, Y = data.X, data.Y
    is_labelled = Y.getnnz(axis=1) > 0
    split = dict(zip(PARTS, split_labelled(is_labelled, data.groups), strict=True))
    parts = {name: (X[rows], Y[rows]) for name, rows in split.items()}
    unlabelled_rows = int(np.count_nonzero(~is_labelled))
    findings = audit(parts | {"unlabelled": (X[~is_labelled], None)})
    values = X if isinstance(X, np.ndarray) else X.data
    present = ~np.isnan(values)
    return {
        "file": str(path),
        "format": data.format,
        "rows": int(X.shape[0]),
        "features": int(X.shape[1]),
        "text": data.columns["text"],
        "labels": int(Y.shape[1]),
        "cardinality": Y.nnz / Y.shape[0],
        "unlabelled_rows": unlabelled_rows,
        "label_names": data.label_names,
        "feature_sum": float(values.sum(dtype=np.float64, where=present)),
        "missing_values": int(values.size - np.count_nonzero(present)),
        "sparse": sparse.issparse(X),
        "split": {name: len(rows) for name, rows in split.items()},
        "audit": findings | {"unlabelled_rows": unlabelled_rows},
        "notes": data.notes,
        "warnings": data.warnings,
    }


def _read_either_task(path: str | os.PathLike[str], reading: dict[str, Any]) -> Dataset:
    """Classes of -1 and 1 are no label numbers, so only the binary reader takes them."""
    try:
        return read(path, **reading)
    except UserError:
        given = {option: value for option, value in reading.items() if value is not None}
        if not given.keys() <= {"encoding", "index_base"}:
            raise
        [(X, y)] = read_binary([path], **given)
        if not set(y.tolist()) <= {-1, 1}:
            raise
    Y = label_matrix(np.column_stack([-y, y]))
    names = Numbered(X.shape[1])
    return Dataset(X=X, Y=Y, feature_names=names, label_names=["-1", "1"], format="binary svmlight")


def describe(facts: dict[str, Any]) -> str:
    """The facts of `inspect` as plain text."""
    found = facts["audit"]
    rows = {
        "Format": facts["format"],
        "Rows": f"{facts['rows']:,}",
        "Features": f"{facts['features']:,} ({'sparse' if facts['sparse'] else 'dense'})",
        **({"Text": shown(facts["text"])} if facts["text"] else {}),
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
    lines += [f"Note: {note}" for note in facts["notes"]]
    return "\n".join([facts["file"], *lines, *(f"Warning: {warning}" for warning in facts["warnings"])])


def _count(count: int | None) -> str:
    return "not checked (no features)" if count is None else f"{count:,}"


def _by_part(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
