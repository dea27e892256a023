"""A binary task from a multi-label dataset: whether a row has the label nearest to half of the rows."""

from pathlib import Path

import numpy as np

from benchmarks.data.catalogue import Entry
from benchmarks.data.recipes import files as multilabel
from benchmarks.data.recipes._folds import in_folds
from benchmarks.data.rows import Rows


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    whole = multilabel.build(entry, files, work)
    label = int(np.abs(whole.Y.mean(axis=0) - 0.5).argmin())
    rows = in_folds(whole.X, whole.Y[:, [label]].toarray().ravel() > 0, entry)
    rows.notes.append(f"The positive class is the label {whole.label_names[label]}.")
    return rows
