"""A model's decisions or scores as CSV, a batch of rows at a time."""

import csv
import io
import re
from collections import Counter
from typing import IO, Any

import numpy as np
import pyarrow
import pyarrow.csv

from benchmarks.data.source import listed
from benchmarks.errors import UserError
from benchmarks.models.model import Model
from benchmarks.tables.spreadsheet import as_text

TAG_SEPARATOR = ";"
_NEGATIVE = re.compile(r"-[0-9.]+")


def header(model: Model, kept: list[str], *, tags: bool) -> list[str]:
    if tags and (unfit := [name for name in model.label_names if TAG_SEPARATOR in name]):
        raise UserError(f"--tags joins labels with {TAG_SEPARATOR!r}, which is part of {listed(unfit)}.")
    names = ["tags"] if tags else model.label_names
    counts = Counter([*kept, *names])
    if twice := [name for name in kept if counts[name] > 1]:
        raise UserError(f"--keep would give two columns the name {listed(twice)}.")
    return [as_text(name) for name in (*kept, *names)]


def write(
    model: Model, X: Any, file: IO[bytes], *, kept: dict[str, list[str]], scores: bool, tags: bool
) -> None:
    """`kept` holds columns to put first, with a cell for each row of X."""
    names, line = header(model, list(kept), tags=tags), io.StringIO()
    csv.writer(line, lineterminator="\r\n").writerow(names)
    file.write(line.getvalue().removesuffix("\r\n").encode() + b"\n")
    labels = np.array(model.label_names, dtype=object)
    for rows, found, predicted in model.estimator.predict_batches(X):
        columns: list[Any] = [list(map(_harmless, cells[rows])) for cells in kept.values()]
        if tags:
            columns.append([as_text(TAG_SEPARATOR.join(labels[row != 0])) for row in predicted])
        else:
            columns += list(np.ascontiguousarray((found if scores else predicted.astype(np.int8)).T))
        table = pyarrow.table(columns, names=names)
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))


def _harmless(cell: str) -> str:
    """An id such as -7 is no formula, and must still match its row."""
    return cell if _NEGATIVE.fullmatch(cell) else as_text(cell)
