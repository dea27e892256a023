"""Multi-label files in any format that the readers know: pooled, or split already."""

from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.data import pictures
from benchmarks.data.catalogue import Entry, inputs, paths
from benchmarks.data.readers import Dataset, read_together
from benchmarks.data.readers.matrices import stack
from benchmarks.data.rows import Rows
from benchmarks.data.split import PARTS, consecutive
from benchmarks.errors import UserError

READING_KEYS = ["group", "text", "images", "feature_columns", "ignore_repeats"]
READING_KEYS += ["index_base", "encoding", "tag_separator"]


def build(entry: Entry, files: dict[str, Path], work: Path) -> Rows:
    given = {part: paths(entry, part) for part in PARTS if part in entry}
    pooled = inputs(entry, files)
    if bool(pooled) == bool(given) or (given and not {"train", "test"} <= given.keys()):
        raise UserError("A dataset needs either `path`, or `train` and `test` (and perhaps `validation`).")

    xml = next((path for path in files.values() if path.suffix == ".xml"), None)
    sources = [path for path in pooled if path != xml] or [path for part in given.values() for path in part]
    tables = _read(sources, {"labels": xml and str(xml)} | entry)
    rows = pooled_rows(tables)
    if "rows" in entry:  # Only the catalogue says so, of a file whose later rows are faulty.
        rows.X, rows.Y = rows.X[: entry["rows"]], rows.Y[: entry["rows"]]
    if given:
        sizes = iter(table.Y.shape[0] for table in tables)
        rows.split = consecutive([sum(next(sizes) for _ in part) for part in given.values()])
        rows.notes.append(
            "The split is as given."
            if "validation" in given
            else "The test rows are as given; a fifth of the given training rows are for validation."
        )
    idle = sorted(entry.keys() & {"encoder", "dimensions", "epochs"})
    if idle and not tables[0].cells:
        raise UserError(f"`{idle[0]}` would have no effect, since no column is read as `text` or `images`.")
    return rows


def pooled_rows(tables: list[Dataset]) -> Rows:
    X, first = stack([table.X for table in tables]), tables[0]
    rows = Rows(
        X=sparse.csr_array(X) if sparse.issparse(X) else X,
        Y=sparse.csr_array(sparse.vstack([table.Y for table in tables])),
        label_names=list(first.label_names),
        texts=[text for table in tables for text in table.texts or []] or None,
        pictures=pictures.checked(_paths(tables)) or None,
        groups=None if first.groups is None else np.concatenate([table.groups for table in tables]),
        notes=list(dict.fromkeys(note for table in tables for note in table.notes)),
        warnings=list(dict.fromkeys(warning for table in tables for warning in table.warnings)),
        columns=first.columns,
    )
    if missing := sum(not one for one in rows.pictures or rows.texts or []):
        rows.notes.append(f"{missing:,} rows have no {'picture' if rows.pictures else 'text'}.")
    return rows


def has_text(entry: Entry) -> bool:
    """Whether the files under `path` are read as text though no key says so, as fastText's are."""
    return bool(_read(paths(entry, "path"), entry)[0].cells)


def picture_files(entry: Entry) -> list[Path]:
    """Those that the entry's own files name."""
    sources = [path for key in ("path", *PARTS) for path in paths(entry, key)]
    return list(filter(None, _paths(_read(sources, entry))))


def _paths(tables: list[Dataset]) -> list[Path | None]:
    return [path for table in tables for path in table.pictures or []]


def row_counts(entry: Entry) -> list[int]:
    """The rows in each file under `path`. An error if the files do not make one dataset."""
    return [table.Y.shape[0] for table in _read(paths(entry, "path"), entry)]


def _read(sources: list[Path], entry: Entry) -> list[Dataset]:
    options = {key: entry[key] for key in READING_KEYS if key in entry}
    return read_together(sources, entry.get("labels"), **options)
