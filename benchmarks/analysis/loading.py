"""A results folder for Python: its metrics, its predictions, and its scores by label."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adios.common.metrics import f1_counts, f1_from_counts
from benchmarks.errors import UserError, unknown
from benchmarks.records import formats, predictions
from benchmarks.records.predictions import BestScores
from benchmarks.records.results import COLUMNS, Entry, Results


@dataclass(frozen=True)
class TestRows:
    """One fit's predictions, each rows × labels, in the order of the file.

    The matrices are NumPy arrays. Above `limits.matrix_mb` they are SciPy CSR arrays, and `scores` holds
    only each row's best labels. The poster's task has one label, and no decisions.
    """

    rows: np.ndarray  # Their numbers in the file, from 0.
    label_names: list[str]
    truth: Any
    scores: Any
    decisions: Any


class LoadedResults:
    def __init__(self, results: Results) -> None:
        self._results = results

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """metrics.csv."""
        return pd.DataFrame(self._results.long_rows(), columns=list(COLUMNS))

    def predictions(self, dataset: str, method: str, fold: int = 0, seed: int = 0) -> TestRows:
        fits = _fits(self._results, dataset, method)
        if (fold, seed) not in fits:
            held = ", ".join(f"fold={fold} seed={seed}" for fold, seed in fits)
            raise UserError(f"{method} on {dataset} has no fold {fold} with seed {seed}, only: {held}.")
        return test_rows(fits[fold, seed])

    def by_label(self, dataset: str, method: str, seed: int = 0) -> pd.DataFrame:
        """Each label's support, precision, recall and F1, over the test rows of all folds together."""
        fits = _fits(self._results, dataset, method)
        if not (chosen := [entry for (_, own), entry in fits.items() if own == seed]):
            raise UserError(f"{method} on {dataset} has no seed {seed}.")
        return by_label(chosen)


def load_results(folder: str | PathLike[str]) -> LoadedResults:
    """Open a results folder, such as "results/quick"."""
    return LoadedResults(Results.load(Path(folder)))


def stored(entry: Entry) -> predictions.Predictions:
    """Raises `UserError`, with the way to get them, where there are none."""
    path, what = formats.scores_file(entry.path), f"{entry.method} on {entry.dataset}"
    if entry.state != "done":
        raise UserError(f"{what} is {entry.state}. {entry.reason}")
    if entry.from_reference or not entry.record.get("has_scores"):
        raise UserError(f"{what} was fitted elsewhere or by an earlier release. Run it to get predictions.")
    if not path.exists():
        raise UserError(
            f"The predictions of {what} are not in this folder's cache. Raise `limits.scores_mb`, "
            f"delete {entry.path}, and run again."
        )
    return dict(predictions.read(path, entry.part))[entry.part]


def test_rows(entry: Entry) -> TestRows:
    found = stored(entry)
    assert found.rows is not None and found.scores is not None
    order = np.argsort(found.rows)
    truth, decisions = (m if m is None else m[order].astype(np.int32) for m in (found.truth, found.decisions))
    if isinstance(found.scores, BestScores):
        labels, values = found.scores.labels[order], found.scores.scores[order]
        starts = labels.shape[1] * np.arange(len(order) + 1)
        scores = sparse.csr_array((values.ravel(), labels.ravel(), starts), shape=found.truth.shape)
    else:
        scores = found.scores[order]
        truth, decisions = (m if m is None else m.toarray() for m in (truth, decisions))
    names = ["positive"] if found.label_names is None else found.label_names.tolist()
    return TestRows(found.rows[order], names, truth, scores, decisions)


def by_label(entries: list[Entry]) -> pd.DataFrame:
    """Over the test rows of all the `entries`. A share of nothing is 0."""
    counts = []
    for found in map(stored, entries):
        if found.decisions is None:
            raise UserError(f"{entries[0].method} only ranks rows, so it has no table by label.")
        counts.append(f1_counts(found.truth, found.decisions))
    hits, true, predicted = np.sum(counts, axis=0)
    columns = {
        "support": true,
        "precision": hits / np.maximum(predicted, 1),
        "recall": hits / np.maximum(true, 1),
        "f1": f1_from_counts(hits, true, predicted),
    }
    return pd.DataFrame(columns, index=pd.Index(found.label_names, name="label"))


def _fits(results: Results, dataset: str, method: str) -> dict[tuple[int, int], Entry]:
    entries = results.main_entries
    if not entries:
        raise UserError(f"{results.folder} holds no fit of table4, whose predictions these are.")
    for kind, name in ("dataset", dataset), ("method", method):
        if name not in (known := {getattr(entry, kind) for entry in entries}):
            raise unknown(kind, name, known)
        entries = [entry for entry in entries if getattr(entry, kind) == name]
    return {(entry.fold, entry.seed): entry for entry in entries}
