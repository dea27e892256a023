"""Multi-label files in any format that the readers know: pooled, or split already."""

from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data.catalogue import Entry, inputs, paths
from benchmarks.data.readers import Dataset, read_together
from benchmarks.data.readers.matrices import stack
from benchmarks.data.rows import Rows, labelled
from benchmarks.data.split import PARTS, consecutive, split_rows
from benchmarks.errors import UserError

READING_KEYS = ("group", "text", "index_base", "encoding", "tag_separator")


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    given = {part: paths(entry, part) for part in PARTS if part in entry}
    pooled = inputs(entry, files)
    if bool(pooled) == bool(given) or (given and not {"train", "test"} <= given.keys()):
        raise UserError("A dataset needs either `path`, or `train` and `test` (and perhaps `validation`).")

    xml = next((path for path in files.values() if path.suffix == ".xml"), None)
    sources = [path for path in pooled if path != xml] or [path for part in given.values() for path in part]
    tables = _read(sources, {"labels": xml and str(xml)} | entry)
    X = stack([table.X for table in tables])
    rows = Rows(
        X=sparse.csr_array(X) if sparse.issparse(X) else X,
        Y=sparse.csr_array(sparse.vstack([table.Y for table in tables])),
        label_names=list(tables[0].label_names),
        texts=[text for table in tables for text in table.texts or []] or None,
        groups=np.concatenate([table.groups for table in tables]) if "group" in entry else None,
        notes=list(dict.fromkeys(note for table in tables for note in table.notes)),
        warnings=list(dict.fromkeys(warning for table in tables for warning in table.warnings)),
        columns=tables[0].columns,
    )
    if given:
        sizes = iter(table.Y.shape[0] for table in tables)
        _split_as_given(rows, [sum(next(sizes) for _ in part) for part in given.values()])
    if rows.texts:
        rows.notes.append(f"Embedded the column {rows.columns['text']!r} with doc2vec, fitted on train.")
    elif idle := sorted(entry.keys() & {"dimensions", "epochs"}):
        raise UserError(f"`{idle[0]}` would have no effect, since no column is read as `text`.")
    return rows


def row_counts(entry: Entry) -> list[int]:
    """The rows in each file under `path`. An error if the files do not make one dataset."""
    return [table.Y.shape[0] for table in _read(paths(entry, "path"), entry)]


def _read(sources: list[Path], entry: Entry) -> list[Dataset]:
    options = {key: entry[key] for key in READING_KEYS if key in entry}
    return read_together(sources, entry.get("labels"), **options)


def _split_as_given(rows: Rows, sizes: list[int]) -> None:
    has_label = labelled(rows.Y)
    if len(sizes) == len(PARTS):
        rows.split = tuple(part[has_label[part]] for part in consecutive(sizes))
        rows.notes.append("The split is as given.")
    else:
        rows.split = split_rows(has_label, rows.groups, {"test_rows": np.cumsum(sizes)})
        rows.notes.append(
            "The test rows are as given; a fifth of the given training rows are for validation."
        )
