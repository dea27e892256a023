"""Multi-label files in any format that the readers know: pooled and split, or split already."""

import importlib
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data.catalogue import Entry, inputs, paths
from benchmarks.data.readers import Dataset, read_together
from benchmarks.data.readers.matrices import stack
from benchmarks.data.rows import MultiLabelRows, consecutive, labelled
from benchmarks.data.split import PARTS, Split, split_labelled, split_rows
from benchmarks.errors import UserError

READING_KEYS = ("group", "text", "index_base", "encoding", "tag_separator")


def build(entry: Entry, files: dict[str, Path], work: Path) -> MultiLabelRows:
    rows, texts = rows_and_texts(entry, files)
    if not texts:
        for key in ("dimensions", "epochs"):
            if key in entry:
                raise UserError(f"`{key}` would have no effect, since no column is read as `text`.")
        return rows
    text = importlib.import_module("benchmarks.data.recipes.text")  # The file's only input is text.
    return text.embedded(rows, texts, entry, work)


def rows_and_texts(entry: Entry, files: dict[str, Path]) -> tuple[MultiLabelRows, list[str]]:
    given = {part: paths(entry, part) for part in PARTS if part in entry}
    pooled = inputs(entry, files)
    if bool(pooled) == bool(given) or (given and not {"train", "test"} <= given.keys()):
        raise UserError("A dataset needs either `path`, or `train` and `test` (and perhaps `validation`).")

    xml = next((path for path in files.values() if path.suffix == ".xml"), None)
    sources = [path for path in pooled if path != xml] or [path for part in given.values() for path in part]
    tables = _read(sources, {"labels": xml and str(xml)} | entry)
    X = stack([table.X for table in tables])
    Y = sparse.csr_array(sparse.vstack([table.Y for table in tables]))
    groups = np.concatenate([table.groups for table in tables]) if "group" in entry else None
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    warnings = list(dict.fromkeys(warning for table in tables for warning in table.warnings))
    if given:
        sizes = iter(table.Y.shape[0] for table in tables)
        parts = consecutive([sum(next(sizes) for _ in part) for part in given.values()])
        split = _given_split(parts, has_label=labelled(Y), groups=groups, notes=notes)
    else:
        split = split_rows(labelled(Y), groups, entry)
    if groups is not None and len(shared := np.intersect1d(groups[split[0]], groups[split[2]])):
        warnings.append(f"{len(shared):,} groups are in both train and test, which may flatter every score.")
    rows = MultiLabelRows(
        X=sparse.csr_array(X) if sparse.issparse(X) else X,
        Y=Y,
        label_names=list(tables[0].label_names),
        split=split,
        groups=groups,
        notes=notes,
        warnings=warnings,
        columns=tables[0].columns,
    )
    return rows, [text for table in tables for text in table.texts or []]


def row_counts(entry: Entry) -> list[int]:
    """The rows in each file under `path`. An error if the files do not make one dataset."""
    return [table.Y.shape[0] for table in _read(paths(entry, "path"), entry)]


def _read(sources: list[Path], entry: Entry) -> list[Dataset]:
    options = {key: entry[key] for key in READING_KEYS if key in entry}
    return read_together(sources, entry.get("labels"), **options)


def _given_split(
    parts: Split, *, has_label: np.ndarray, groups: np.ndarray | None, notes: list[str]
) -> Split:
    parts = tuple(part[has_label[part]] for part in parts)
    if len(parts) == 2:
        in_train = np.isin(np.arange(len(has_label)), parts[0])
        parts = (*split_labelled(in_train, groups, cuts=[0.8]), parts[1])
        notes.append("The test rows are as given; a fifth of the given training rows are for validation.")
    else:
        notes.append("The split is as given.")
    return parts
