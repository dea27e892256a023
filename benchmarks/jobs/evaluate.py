"""Turning a fit's stored predictions into metrics. It needs neither the features nor torch."""

import logging
import math
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.errors import UserError, in_one_line
from benchmarks.metrics import own, scoring
from benchmarks.metrics.built_in import BUILT_IN
from benchmarks.records import formats, predictions
from benchmarks.records.formats import Record
from benchmarks.records.runs import Scoring

logger = logging.getLogger(__name__)

_COSTS = ("fit_seconds", "peak_rss_mb")  # They stand beside the metrics in metrics.csv.


def evaluate(path: Path, wanted: Scoring) -> None:
    """Bring a record's metrics up to date. One of the user's that fails does not cost the others."""
    path = path.absolute()  # A user's metric may change the working directory.
    record = formats.read_record(path)
    due = wanted.due(record)
    for name in record.get("scored_by", {}).keys() - wanted.fingerprints.keys():
        _forget(record, name)
    try:
        if Scoring.BUILT_IN in due:
            arrays = _add_built_in(record, formats.scores_file(path), wanted)
            formats.write(path, record, arrays)
        failures = [_add_own(record, formats.scores_file(path), name, wanted) for name in due if name]
    except formats.Damaged as error:
        formats.scores_file(path).unlink()
        raise UserError(f"{error} Run again to fit it anew.") from error
    formats.write(path, record)
    if any(failures):
        raise UserError(" ".join(filter(None, failures)))


def _add_built_in(record: Record, scores: Path, wanted: Scoring) -> dict[str, np.ndarray]:
    """Returns the replicates."""
    for name in record.get("metrics", {}).keys() - record.get("scored_by", {}).keys():
        _forget(record, name)
    arrays, described = {}, record.setdefault("metrics", {})
    for part, name, values in scoring.built_in_values(predictions.read(scores), wanted.replicates):
        record["parts"].setdefault(part, {})[name] = float(values[0])
        described[name] = {"better": BUILT_IN[name].better}
        if len(values) > 1:
            arrays[f"{part}|{name}"] = values[1:].astype(np.float32)
    record.setdefault("scored_by", {})[Scoring.BUILT_IN] = wanted.fingerprints[Scoring.BUILT_IN]
    record["fingerprints"]["protocol"], record["has_arrays"] = wanted.protocol, bool(arrays)
    return arrays


def _add_own(record: Record, scores: Path, name: str, wanted: Scoring) -> str | None:
    """Returns why it failed, if it did."""
    if name in (*BUILT_IN, *_COSTS):
        return f"metrics/{name}.py has the name of a built-in metric. Rename it."
    _forget(record, name)
    try:
        function = own.load(wanted.files[name])
        values = {part: scoring.own_value(function, found) for part, found in predictions.read(scores)}
    except formats.Damaged:
        raise
    except (Exception, SystemExit) as error:
        logger.exception("metrics/%s.py failed.", name)
        return f"metrics/{name}.py failed. {in_one_line(error)}"
    for part, value in values.items():
        if value is not None and math.isfinite(value):
            record["parts"][part][name] = value
    record["metrics"][name] = {"better": function.metric["better"]} | _left_out(values)
    record["scored_by"][name] = wanted.fingerprints[name]
    return None


def _left_out(values: dict[str, Any]) -> dict[str, str]:
    if all(value is None for value in values.values()):
        return {"left_out": "the scores are larger than `limits.matrix_mb`"}
    if not all(value is None or math.isfinite(value) for value in values.values()):
        return {"left_out": "it gave NaN or infinity"}
    return {}


def _forget(record: Record, name: str) -> None:
    for by_name in (*record["parts"].values(), record["metrics"], record["scored_by"]):
        by_name.pop(name, None)
