"""Turning a fit's stored predictions into metrics. It needs neither the features nor torch."""

import logging
import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.errors import UserError, in_one_line
from benchmarks.jobs.observer import Observer
from benchmarks.jobs.task import Scoring
from benchmarks.metrics import own, scoring, thresholds
from benchmarks.metrics.built_in import BUILT_IN
from benchmarks.records import formats, predictions, usage
from benchmarks.records.formats import Record
from benchmarks.records.predictions import BestScores, Predictions

logger = logging.getLogger(__name__)

_TAKEN = ("fit_seconds", "peak_rss_mb", *scoring.AIMS, *BUILT_IN)


class OwnMetrics:
    """The user's metrics, and the files that each has used so far."""

    def __init__(self, files: dict[str, Path], aim: str) -> None:
        self.files, self._aim = files, aim
        self._observers = {name: Observer(partial(self._can_change, name)) for name in files}

    def values(self, name: str, parts: dict[str, Predictions]) -> dict[str, float]:
        """On each part where it has a finite one."""
        if name in _TAKEN:
            raise UserError("It has the name of a built-in metric. Rename it.")
        parts = thresholds.at_aim(parts, self._aim)
        with self._observers[name]:
            function = own.load(self.files[name])
            found = {part: scoring.own_value(function, parts[part]) for part in parts}
        return {part: value for part, value in found.items() if value is not None and math.isfinite(value)}

    def better(self, name: str) -> str:
        return own.load(self.files[name]).metric["better"]

    def usage(self, name: str) -> usage.Usage:
        return self._observers[name].usage(with_foundations=False)

    def _can_change(self, name: str, file: str) -> bool:
        """The process has loaded other metrics and perhaps a method, which this one may not use."""
        if file in (f"./metrics/{other}.py" for other in self.files if other != name):
            return Path(file).stem in self.files[name].read_text(encoding="utf-8", errors="replace")
        return not usage.is_ours(file) and not file.startswith("./baselines/")


def evaluate(path: Path, wanted: Scoring) -> None:
    """Bring a record's metrics up to date. One of the user's that fails does not cost the others."""
    path = path.absolute()  # A user's metric may change the working directory.
    record = formats.read_record(path)
    due = wanted.due(record)
    for name in filter(None, wanted.outdated(record)):
        _forget(record, name)
    if Scoring.BUILT_IN in due:
        before = dict(record["parts"].get("", {}))
        replicates = add_built_in(record, path, wanted)
        _drop_from_trials(record, {name for name in before if before[name] != record["parts"][""].get(name)})
        formats.write(path, record, replicates)
    metrics, failures = OwnMetrics(wanted.own, wanted.aim), []
    for name in filter(None, due):
        parts = _read(path, record)
        try:
            _add_own(record, metrics, name, parts)
        except (Exception, SystemExit) as error:
            logger.exception("metrics/%s.py failed.", name)
            failures.append(f"metrics/{name}.py failed. {in_one_line(error)}")
    _forget_in_trials(record, wanted.workdir)
    formats.write(path, record)
    if failures:
        raise UserError(" ".join(failures))


def add_built_in(record: Record, path: Path, wanted: Scoring) -> dict[str, np.ndarray]:
    """Returns the replicates."""
    described, scored_by = record.setdefault("metrics", {}), record.setdefault("scored_by", {})
    for name in described.keys() - scored_by.keys():
        _forget(record, name)
    parts, arrays = _read(path, record), {}
    for part, name, values in scoring.built_in_values(parts, wanted.protocol["replicates"], wanted.aim):
        record["parts"].setdefault(part, {})[name] = float(values[0])
        described[name] = {"better": BUILT_IN[name].better}
        if len(values) > 1:
            arrays[f"{part}|{name}"] = values[1:].astype(np.float32)
    for name, reason in scoring.left_out(parts).items():
        described[name] = {"better": BUILT_IN[name].better, "left_out": reason}
    scored_by[Scoring.BUILT_IN] = wanted.built_in_usage
    record["fingerprints"]["protocol"] = wanted.fingerprint(record["run"]["job"])
    record["has_arrays"] = bool(arrays)
    return arrays


def _add_own(record: Record, metrics: OwnMetrics, name: str, parts: dict[str, Predictions]) -> None:
    values = metrics.values(name, parts)
    for part, value in values.items():
        record["parts"][part][name] = value
    described: dict[str, Any] = {"better": metrics.better(name)}
    if any(isinstance(found.scores, BestScores) for found in parts.values()):
        described["left_out"] = "the scores are larger than `limits.matrix_mb`"
    elif any(found.scores is not None and part not in values for part, found in parts.items()):
        described["left_out"] = "it gave NaN or infinity"
    record["metrics"][name] = described
    record["scored_by"][name] = metrics.usage(name)


def _read(path: Path, record: Record) -> dict[str, Predictions]:
    scores = formats.scores_file(path, record)
    try:
        return dict(predictions.read(scores))
    except formats.Damaged as error:
        scores.unlink()
        raise UserError(f"{error} Run again to fit it anew.") from error


def _forget(record: Record, name: str) -> None:
    for by_name in (*record["parts"].values(), record["metrics"], record["scored_by"]):
        by_name.pop(name, None)


def _drop_from_trials(record: Record, moved: set[str]) -> None:
    """The built-in metrics that an edit has `moved` for the winner are wrong for the other trials too."""
    if "search" not in record or not moved:
        return
    search = record["search"]
    if moved & {search["aim"], "macro_f1", "micro_f1", "p@5"}:
        search["trials"] = []
    for trial in search["trials"]:
        trial["dropped"] = sorted({*trial.get("dropped", ()), *moved})
        for name in moved:
            trial["validation"].pop(name, None)
            trial["test"].pop(name, None)


def _forget_in_trials(record: Record, workdir: Path) -> None:
    """A trial that lost has no predictions, so an edited metric cannot score it again."""
    for trial in record.get("search", {}).get("trials", []):
        for name, scored in list(trial["own"].items()):
            if usage.changes(scored["used"], workdir):
                del trial["own"][name], trial["validation"][name], trial["test"][name]
