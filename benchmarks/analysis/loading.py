"""A results folder for Python: its metrics, its predictions, and its scores by label."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adios.common.metrics import f1_counts, f1_from_counts
from benchmarks.analysis import choosing
from benchmarks.analysis.frame import Fits, Frame
from benchmarks.analysis.searches import PARTS
from benchmarks.errors import UserError
from benchmarks.metrics import thresholds
from benchmarks.records import predictions
from benchmarks.records.predictions import BestScores, Predictions
from benchmarks.records.results import COLUMNS, Entry, Results

_TRIALS = ["dataset", "method", "fold", "seed", "trial", "settings", "part", "metric", "value"]


@dataclass(frozen=True)
class Predicted:
    """One fit's predictions, each rows × labels, in the order of the file.

    The matrices are NumPy arrays. Above `limits.matrix_mb` they are SciPy CSR arrays, and `scores` holds
    only each row's best labels. The poster's task has one label, and no decisions.
    """

    rows: np.ndarray  # Their numbers in the file, from 0.
    label_names: list[str]
    truth: Any
    scores: Any
    decisions: Any  # The method's own, at the run's aim.
    _stored: Predictions = field(repr=False)
    _validation: Predictions | None = field(repr=False)

    def decisions_for(self, metric: str) -> Any:
        """At the thresholds that the validation rows chose for a metric."""
        return _as_given(thresholds.decisions_for(metric, self._validation, self._stored), self._stored)


class LoadedResults:
    def __init__(self, results: Results) -> None:
        self._frame = Frame.of(results)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """metrics.csv."""
        return pd.DataFrame(self._frame.long_rows(), columns=list(COLUMNS))

    @cached_property
    def trials(self) -> pd.DataFrame:
        """Every score of every setting that tuning tried. Trial 0 is the defaults."""
        rows = []
        for search in self._frame.main.searches:
            fit = search.entry.dataset, search.entry.method, search.entry.fold, search.entry.seed
            for number, trial in enumerate(search.trials):
                for part in PARTS:
                    rows += [
                        (*fit, number, trial["settings"], part, *each)
                        for each in search.scores(number, part).items()
                    ]
        return pd.DataFrame(rows, columns=_TRIALS)

    def predictions(
        self, dataset: str, method: str, fold: int = 0, seed: int = 0, part: str = "test"
    ) -> Predicted:
        choosing.check("part", [part], PARTS)
        fits = self._fits(dataset, method)
        for entry in fits.where(fold=fold, seed=seed):
            return predicted(self._frame, entry, part)
        held = ", ".join(f"fold={entry.fold} seed={entry.seed}" for entry in fits)
        raise UserError(f"{method} on {dataset} has no fold {fold} with seed {seed}, only: {held}.")

    def by_label(self, dataset: str, method: str, seed: int = 0) -> pd.DataFrame:
        """Each label's support, precision, recall and F1, over the test rows of all folds together."""
        if not (fits := self._fits(dataset, method).where(seed=seed)):
            raise UserError(f"{method} on {dataset} has no seed {seed}.")
        return by_label(self._frame, list(fits))

    def _fits(self, dataset: str, method: str) -> Fits:
        fits = self._frame.main
        if not fits:
            raise UserError(f"{self._frame.folder} holds no fit of table4, whose predictions these are.")
        choosing.check("dataset", [dataset], fits.by("dataset"))
        choosing.check("method", [method], fits.where(dataset=dataset).by("method"))
        return fits.where(dataset=dataset, method=method)


def predicted(results: Results, entry: Entry, part: str = "test") -> Predicted:
    parts = _read(entry)
    name = entry.part if part == "test" else thresholds.VALIDATION
    if name not in parts:
        raise UserError(f"{entry.method} on {entry.dataset} kept no predictions of the {part} rows.")
    found = thresholds.at_aim(parts, results.config.get("aim", "quality"))[name]
    assert found.rows is not None and found.scores is not None
    order = np.argsort(found.rows)
    if isinstance(found.scores, BestScores):
        labels, values = found.scores.labels[order], found.scores.scores[order]
        starts = labels.shape[1] * np.arange(len(order) + 1)
        scores = sparse.csr_array((values.ravel(), labels.ravel(), starts), shape=found.truth.shape)
    else:
        scores = found.scores[order]
    names = ["positive"] if found.label_names is None else found.label_names.tolist()
    truth, decisions = _as_given(found.truth, found), _as_given(found.decisions, found)
    return Predicted(
        found.rows[order], names, truth, scores, decisions, found, parts.get(thresholds.VALIDATION)
    )


def by_label(results: Results, entries: list[Entry]) -> pd.DataFrame:
    """Over the test rows of all the `entries`. A share of nothing is 0."""
    counts = []
    for entry in entries:
        found = predicted(results, entry)
        if found.decisions is None:
            raise UserError(f"{entry.method} only ranks rows, so it has no table by label.")
        counts.append(pd.DataFrame(f1_counts(found.truth, found.decisions).T, index=found.label_names))
    summed = pd.concat(counts).groupby(level=0, sort=False).sum()  # By name: folds may keep different labels.
    hits, true, marked = summed.to_numpy().T
    columns = {
        "support": true,
        "precision": hits / np.maximum(marked, 1),
        "recall": hits / np.maximum(true, 1),
        "f1": f1_from_counts(hits, true, marked),
    }
    return pd.DataFrame(columns, index=summed.index.rename("label"))


def _read(entry: Entry) -> dict[str, Predictions]:
    """Raises `UserError`, with the way to get them, where there are none."""
    what = f"{entry.method} on {entry.dataset}"
    if entry.state != "done":
        raise UserError(f"{what} is {entry.state}. {entry.reason}")
    if entry.from_reference or not entry.record.get("has_scores"):
        raise UserError(f"{what} was fitted elsewhere or by an earlier release. Run it to get predictions.")
    if not entry.scores_file.exists():
        raise UserError(
            f"The predictions of {what} are not in this folder's cache. "
            "`adios-bench run` makes them again, unless `limits.scores_mb` is set."
        )
    return dict(predictions.read(entry.scores_file, entry.part, thresholds.VALIDATION))


def _as_given(marks: sparse.csr_array | None, found: Predictions) -> Any:
    """In the order of the file, and dense where the scores are."""
    if marks is None:
        return None
    ordered = marks[np.argsort(np.asarray(found.rows))].astype(np.int32)
    return ordered if isinstance(found.scores, BestScores) else ordered.toarray()
