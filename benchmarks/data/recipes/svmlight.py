"""A binary task from svmlight files, whose labels may be in files of their own."""

from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data import parts
from benchmarks.data.catalogue import Entry, paths
from benchmarks.data.readers import read_binary
from benchmarks.data.rows import Rows
from benchmarks.data.source import Source
from benchmarks.data.split import consecutive, given_test, split_used
from benchmarks.errors import UserError


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    keys = [key for key in ("path", "train", "test", "unlabelled") if key in entry]
    if keys not in (["path"], ["train", "test"], ["train", "test", "unlabelled"]):
        raise UserError(
            "A binary dataset needs either `path`, or `train` and `test` (and perhaps `unlabelled`)."
        )
    if "path" in entry and entry.keys() & {"train_labels", "test_labels"}:
        raise UserError("`train_labels` and `test_labels` go with `train` and `test`, not with `path`.")

    read = iter(_read([path for key in keys for path in paths(entry, key)], entry))
    blocks, labels = [], []
    for key in keys:
        Xs, ys = zip(*(next(read) for _ in paths(entry, key)), strict=True)
        blocks.append(sparse.csr_array(Xs[0] if len(Xs) == 1 else sparse.vstack(Xs)))
        if f"{key}_labels" in entry:
            file = Source(entry[f"{key}_labels"], entry.get("encoding"))
            labels.append(_label_file(file, rows=blocks[-1].shape[0], of=key))
        elif key != "unlabelled":
            labels.append(np.concatenate(ys))
    y, note = _zero_or_one(np.concatenate(labels))
    X = blocks[0] if len(blocks) == 1 else sparse.vstack(blocks, format="csr")

    rows = Rows(X=X, Y=np.pad(y, (0, X.shape[0] - len(y))), notes=[note])
    notes, copies = rows.notes, parts.find_copies(rows, entry)
    if "path" not in entry:
        split = consecutive([block.shape[0] for block in blocks])
    elif "test_rows" in entry:
        is_test = given_test(entry, len(y))
        split = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    else:
        split = split_used(np.ones(len(y), dtype=bool), copies, cuts=[0.4, 0.7])
        notes.append("Split 40/30/30 into train, test and rows whose labels are hidden.")
    if copies is not None:
        split = (*parts.without_copies(rows, split[:2], copies), *split[2:])
    if len(split) == 2:
        split += (split[0],)
        notes.append("No unlabelled rows were given, so the training rows serve as them.")
    rows.split, rows.groups = split, copies
    return rows


def row_counts(entry: Entry) -> list[int]:
    """The rows in each file under `path`."""
    return [len(y) for _, y in _read(paths(entry, "path"), entry)]


def _read(files: list[Path], entry: Entry) -> list[tuple[sparse.csr_matrix, np.ndarray]]:
    return read_binary(files, index_base=entry.get("index_base"), encoding=entry.get("encoding"))


def _label_file(file: Source, *, rows: int, of: str) -> np.ndarray:
    labels = [line.strip() for _, line in file.lines() if line.strip()]
    if len(labels) != rows:
        raise UserError(f"{file.name} has {len(labels):,} labels, but `{of}` has {rows:,} rows.")
    return np.array(labels, dtype=str)


def _zero_or_one(labels: np.ndarray) -> tuple[np.ndarray, str]:
    """Whether each label is the greater of the two: as numbers if they all are, so that +1 is 1.0."""
    try:
        labels = labels.astype(np.float64)
    except ValueError:
        names = [str(name) for name in np.unique(labels)]
    else:
        names = [f"{value:g}" for value in np.unique(labels)]
    if len(names) != 2:
        shown = ", ".join(names if len(names) <= 5 else [*names[:5], "..."])
        found = "only one class" if len(names) == 1 else f"{len(names):,} classes"
        raise UserError(f"A binary task needs two classes, but the labels have {found}: {shown}.")
    return np.unique(labels, return_inverse=True)[1], f"The positive class is {names[1]}."
