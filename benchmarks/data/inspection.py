"""What a data file holds."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.data import parts, repeats
from benchmarks.data.audit import audit
from benchmarks.data.catalogue import entry_for_file
from benchmarks.data.readers import read_binary, read_together
from benchmarks.data.readers.dataset import Dataset, LabelSpec, Numbered, as_list
from benchmarks.data.readers.matrices import dense, label_matrix
from benchmarks.data.recipes.files import READING_KEYS, pooled_rows
from benchmarks.data.rows import Rows, labelled
from benchmarks.data.source import listed, shown
from benchmarks.data.split import PARTS
from benchmarks.errors import UserError

_ROWS_SHOWN, _FEATURES_SHOWN = 3, 4
_RUNS_AS_BINARY = "A run takes this file as the poster's binary task, and cuts it 40/30/30, not as above."


def inspect(path: str | os.PathLike[str], labels: LabelSpec = None, **keys: Any) -> dict[str, Any]:
    """A file's shape, first rows, notes, warnings and audit, ready for JSON. `keys` are an entry's.

    The audit splits the rows as a run would.
    """
    entry = {key: value for key, value in keys.items() if value is not None}
    reading = {key: entry[key] for key in READING_KEYS if key in entry}
    runs_as_binary = (
        labels is None and Path(path).is_file() and entry_for_file(Path(path))[1]["task"] == "binary"
    )
    data = _read_either_task(path, reading) if runs_as_binary else read_together([path], labels, **reading)[0]
    rows = pooled_rows([data])
    if runs_as_binary:
        rows.notes.append(_RUNS_AS_BINARY)
    parts.divide(rows, entry)
    if "min_label_count" in entry:
        parts.keep_common_labels(rows, rows.split[0], entry)
    X, Y, split = rows.X, rows.Y, dict(zip(PARTS, rows.split, strict=True))
    unlabelled_rows = int(np.count_nonzero(~labelled(Y)))
    unused = np.setdiff1d(np.arange(Y.shape[0]), np.concatenate(rows.split))
    findings = audit(
        {name: (X[part], Y[part]) for name, part in split.items()} | {"unused": (X[unused], None)}
    )
    if (codes := parts.input_codes(rows)) is not None:
        findings |= repeats.counted(codes, split["train"], split["test"])
    values = X if isinstance(X, np.ndarray) else X.data
    present = ~np.isnan(values)
    return {
        "file": str(path),
        "format": data.format,
        "rows": int(X.shape[0]),
        "features": int(X.shape[1]),
        "text": None if data.pictures else data.columns["text"],
        "images": data.columns["text"] if data.pictures else None,
        "labels": int(Y.shape[1]),
        "cardinality": Y.nnz / Y.shape[0],
        "unlabelled_rows": unlabelled_rows,
        "label_names": rows.label_names,
        "feature_sum": float(values.sum(dtype=np.float64, where=present)),
        "missing_values": int(values.size - np.count_nonzero(present)),
        "sparse": sparse.issparse(X),
        "split": {name: len(part) for name, part in split.items()},
        "audit": findings | {"unlabelled_rows": unlabelled_rows},
        "first_rows": [_row(data, rows, row) for row in range(min(_ROWS_SHOWN, Y.shape[0]))],
        "notes": rows.notes,
        "warnings": rows.warnings,
    }


def _row(data: Dataset, rows: Rows, row: int) -> dict[str, Any]:
    """Its texts, its first features (of a sparse row, those that it stores) and its labels."""
    X = rows.X[[row]]
    columns = X.indices[:_FEATURES_SHOWN] if sparse.issparse(X) else np.arange(X.shape[1])[:_FEATURES_SHOWN]
    values = [None if np.isnan(value) else float(str(value)) for value in dense(X[:, columns])[0]]
    return {
        "cells": {name: cells[row] for name, cells in data.cells.items()},
        "features": {
            data.feature_names[column]: value for column, value in zip(columns, values, strict=True)
        },
        "has_more_features": X.size > len(columns),
        "labels": [rows.label_names[label] for label in sorted(rows.Y[[row]].indices)],
    }


def _read_either_task(path: str | os.PathLike[str], reading: dict[str, Any]) -> Dataset:
    """Classes such as -1 or spam are no label numbers, so only the binary reader takes them."""
    try:
        return read_together([path], **reading)[0]
    except UserError:
        if not reading.keys() <= {"encoding", "index_base"}:
            raise
    [(X, y)] = read_binary([path], **reading)
    classes, codes = np.unique(np.char.lstrip(y, "+"), return_inverse=True)
    Y, names = label_matrix(np.eye(len(classes))[codes]), Numbered(X.shape[1])
    return Dataset(X=X, Y=Y, feature_names=names, label_names=classes.tolist(), format="binary svmlight")


def describe(facts: dict[str, Any]) -> str:
    """The facts of `inspect` as plain text."""
    found = facts["audit"]
    rows = {
        "Format": facts["format"],
        "Rows": f"{facts['rows']:,}",
        "Features": f"{facts['features']:,} ({'sparse' if facts['sparse'] else 'dense'})",
        **({"Text": listed(as_list(facts["text"]))} if facts["text"] else {}),
        **({"Pictures": shown(facts["images"])} if facts["images"] else {}),
        "Labels": f"{facts['labels']:,} ({listed(facts['label_names'])})",
        "Labels a row": f"{facts['cardinality']:.3f}",
        "Sum of features": f"{facts['feature_sum']:.7g}",
        "Missing values": f"{facts['missing_values']:,}",
        "Unlabelled rows": f"{facts['unlabelled_rows']:,}",
        "Constant columns": _count(found["constant_columns"]),
        "Duplicate rows": _count(found["duplicate_rows"]),
        "Split": _by_part(facts["split"]),
        "Labels absent": _by_part(found["labels_absent"]),
        "Test rows also in train": _count(found["test_rows_in_train"]),
    }
    if not facts["features"] and (facts["text"] or facts["images"]):  # They come from an encoder.
        for name in ("Features", "Sum of features", "Missing values", "Constant columns"):
            del rows[name]
    rows |= {f"Row {number}": _as_read(row) for number, row in enumerate(facts["first_rows"], 1)}
    width = max(map(len, rows))
    lines = [f"  {name:<{width}}  {value}" for name, value in rows.items()]
    lines += [f"Note: {note}" for note in facts["notes"]]
    return "\n".join([facts["file"], *lines, *(f"Warning: {warning}" for warning in facts["warnings"])])


def _as_read(row: dict[str, Any]) -> str:
    inputs = [shown(cell) for cell in row["cells"].values()]
    inputs += [
        f"{shown(name)} {'?' if value is None else f'{value:g}'}" for name, value in row["features"].items()
    ]
    if row["has_more_features"]:
        inputs.append("...")
    return f"{', '.join(inputs)} -> {listed(row['labels']) or 'no label'}"


def _count(count: int | None) -> str:
    return "not checked (no features)" if count is None else f"{count:,}"


def _by_part(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
