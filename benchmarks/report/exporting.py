"""A results folder as plain tables: metrics, predictions, and scores by label. One fit is held at a time."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet
from scipy import sparse

from benchmarks.analysis import loading
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.errors import UserError
from benchmarks.records import formats, storage, written
from benchmarks.records.results import Entry, Results
from benchmarks.report.long_table import write_metrics
from benchmarks.tables.spreadsheet import as_text

_BATCH = 250_000  # Pairs of a row and a label.


def export(results: Results, out: Path, suffix: str) -> list[str]:
    """Returns why any predictions are missing. `suffix` is "csv" or "parquet"."""
    if (out / formats.INDEX).exists():
        raise UserError(f"{out} holds a run, whose files these could replace. Give another --out.")
    written.check(out, "export", [f"metrics.{suffix}"])
    with written.replacing(out, "export") as staging:
        return _write_everything(results, staging, suffix)


def _write_everything(results: Results, out: Path, suffix: str) -> list[str]:
    if suffix == "csv":
        write_metrics(results, out)
    else:
        _write(out / "metrics.parquet", [pa.Table.from_pandas(loading.LoadedResults(results).metrics)])

    frame, missing, by_label = Frame.of(results), [], []
    for dataset, own in frame.main.by("dataset").items():
        for method, fits in own.by("method").items():
            path = out / "predictions" / dataset / f"{method}.{suffix}"
            try:
                _write(path, (batch for entry in fits for batch in _predictions(results, entry, suffix)))
            except UserError as error:
                missing.append(str(error))
                continue
            if frame.multilabel.where(dataset=dataset, method=method):
                by_label.append(_by_label(fits, suffix))
    _write(out / f"labels.{suffix}", chain.from_iterable(by_label))
    return missing


def _predictions(results: Results, entry: Entry, suffix: str) -> Iterator[pa.Table]:
    """Each test row with each label. Of a sparse matrix, the labels that are scored, true or predicted."""
    found = loading.predicted(results, entry)
    names, step = _names(found.label_names, suffix), max(_BATCH // len(found.label_names), 1)
    for start in range(0, len(found.rows), step):
        batch = slice(start, start + step)
        truth, scores = found.truth[batch], found.scores[batch]
        decisions: Any = None if found.decisions is None else found.decisions[batch]
        is_scored = np.ones(truth.shape, bool)
        if sparse.issparse(scores):
            is_scored = sparse.csr_array(
                (np.ones(scores.nnz, bool), scores.indices, scores.indptr), scores.shape
            ).toarray()
            truth, scores, decisions = truth.toarray(), scores.toarray(), decisions.toarray()
        kept = rows, labels = np.nonzero(is_scored if decisions is None else is_scored | truth | decisions)
        yield pa.table(
            {
                "fold": np.full(len(rows), entry.fold, np.int32),
                "seed": np.full(len(rows), entry.seed, np.int32),
                "row": found.rows[start + rows].astype(np.int64),
                "label": names.take(labels),
                "truth": truth[kept],
                "score": pa.array(scores.reshape(truth.shape)[kept], mask=~is_scored[kept]),
                "decision": pa.nulls(len(rows), pa.int32()) if decisions is None else decisions[kept],
            }
        )


def _by_label(fits: Fits, suffix: str) -> Iterator[pa.Table]:
    for seed, own in sorted(fits.by("seed").items()):
        table = loading.by_label(fits.frame, list(own))
        fit = {"dataset": fits.dataset, "method": next(iter(fits)).method, "seed": seed}
        names = {"label": _names(table.index, suffix)}
        yield pa.table(
            {key: [value] * len(table) for key, value in fit.items()} | names | dict(table.items())
        )


def _names(names: Iterable[str], suffix: str) -> pa.Array:
    return pa.array(list(map(as_text, names) if suffix == "csv" else names), pa.string())


def _write(path: Path, tables: Iterable[pa.Table]) -> None:
    """No file where there are no tables."""
    with ExitStack() as stack:
        writer: Any = None
        for table in tables:
            if writer is None:
                kind = csv.CSVWriter if path.suffix == ".csv" else parquet.ParquetWriter
                writer = stack.enter_context(
                    kind(str(stack.enter_context(storage.atomic(path))), table.schema)
                )
            writer.write_table(table)
