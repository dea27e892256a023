"""Applying every metric that a part's predictions allow."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from adios.common.metrics import objective
from benchmarks.errors import UserError
from benchmarks.metrics import thresholds
from benchmarks.metrics.bands import by_band
from benchmarks.metrics.bootstrap import bootstrap_weights
from benchmarks.metrics.built_in import BUILT_IN, auc_of_rows
from benchmarks.metrics.sample import RankedByDecisions, Sample
from benchmarks.metrics.thresholds import VALIDATION
from benchmarks.records.formats import AT_THEIR_OWN, by_decisions
from benchmarks.records.predictions import BestScores, Predictions

Parts = Mapping[str, Predictions] | Iterable[tuple[str, Predictions]]

# What tuning and thresholds can aim at, and which way is better.
AIMS = {"quality": "higher"} | {name: m.better for name, m in BUILT_IN.items() if name != "empty_labels"}
_AT_THE_AIM = [name for name, m in BUILT_IN.items() if m.takes == "decisions" and name not in AT_THEIR_OWN]
_ROUNDING = 1e-5  # How far outside 0 to 1 a probability may lie.


def built_in_values(
    parts: Parts, n_replicates: int, aim: str = "quality"
) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each part and metric, with its value followed by its replicates, if it has any."""
    parts, test_weights = dict(parts), None
    for part, suited in thresholds.suited_to(parts, {*AT_THEIR_OWN, aim}).items():
        found = suited.get(aim, parts[part])
        if part != VALIDATION and test_weights is None:
            test_weights = bootstrap_weights(found.truth.shape[0], found.groups, n_replicates)
        sample = Sample(found, None if part == VALIDATION else test_weights)
        for name, values in _values(sample, suited):
            yield part, name, values
        if not part:
            yield from ((band, "macro_f1", values) for band, values in by_band(sample))
        if found.decisions is not None and (not part or part.startswith("threshold=")):
            ranked = RankedByDecisions(found)
            for name, metric in BUILT_IN.items():
                if name.startswith("p@"):
                    yield by_decisions(part), name, metric.values(ranked)


def left_out(parts: Parts) -> dict[str, str]:
    """The built-in metrics that a multi-label fit's scores do not allow, each with the reason."""
    reasons: dict[str, str] = {}
    for part, found in dict(parts).items():
        if part != VALIDATION and found.scores is not None and found.decisions is not None:
            reasons = _left_out(Sample(found)) | reasons
    return reasons


def trial_values(validation: Predictions, test: Predictions) -> dict[str, Any]:
    """All that `trial_at` needs of a fit for any aim, as JSON can hold it."""
    parts = {VALIDATION: validation, "": test}
    values: dict[str, Any] = {}
    for part, suited in thresholds.suited_to(parts, thresholds.FORMS).items():
        at_aim = {}
        for aim, found in suited.items():
            sample = Sample(found)
            at_aim[aim] = {name: float(BUILT_IN[name].values(sample)[0]) for name in _AT_THE_AIM}
        own = {name: float(value[0]) for name, value in _values(Sample(parts[part]), suited)}
        values[part or "test"] = {"own": own, "at_aim": at_aim}
    return values


def trial_at(values: dict[str, Any], aim: str) -> dict[str, dict[str, float]]:
    """A trial's "validation" and "test" metrics, as `built_in_values` gives them for `aim`."""
    found = {part: stored["own"] | stored["at_aim"].get(aim, {}) for part, stored in values.items()}
    for metrics in found.values():
        if "macro_f1" in metrics:
            metrics["quality"] = objective(metrics["macro_f1"], metrics["micro_f1"], metrics["p@5"])
    return found


def own_value(function: Any, found: Predictions) -> float | None:
    """A user's metric, which gets dense arrays of its own. None where there are none to give."""
    takes = function.metric["takes"]
    if found.decisions is None or not isinstance(found.scores, np.ndarray):
        return None
    given = found.scores.copy() if takes == "scores" else found.decisions.astype(np.int32).toarray()
    value = np.asarray(function(found.truth.astype(np.int32).toarray(), given))
    if value.size != 1 or value.dtype.kind not in "biuf":
        what = f"an array of shape {value.shape}" if value.size != 1 else repr(value.item())
        raise UserError(f"It must return one number, not {what}.")
    return float(value.item())


def _values(sample: Sample, suited: Mapping[str, Predictions]) -> Iterator[tuple[str, np.ndarray]]:
    if sample.found.decisions is None:
        yield "auc", auc_of_rows(sample)
        return
    lacking = _left_out(sample)
    for name, metric in BUILT_IN.items():
        if name in AT_THEIR_OWN and name in suited:
            yield name, metric.values(Sample(suited[name], sample.weights))
        elif name not in lacking:
            yield name, metric.values(sample)


def _left_out(sample: Sample) -> dict[str, str]:
    scores = sample.found.scores
    if scores is None:
        return dict.fromkeys(_taking("first places", "places", "scores"), "the part has decisions only")
    if isinstance(scores, BestScores):
        # Format 2 did not store the places, and the best scores tell only the first ones.
        names = _taking("scores", "places") if sample.found.places is None else _taking("scores")
        return dict.fromkeys(names, "the scores are larger than `limits.matrix_mb`")
    reasons = {}
    if not sample.has_both_classes.any():
        reasons["auc"] = reasons["map"] = "no label is true in some rows and false in others"
    if scores.min() < -_ROUNDING or scores.max() > 1 + _ROUNDING:
        reasons["log_loss"] = "the scores are no probabilities, since some lie outside 0 to 1"
    return reasons


def _taking(*inputs: str) -> list[str]:
    return [name for name, metric in BUILT_IN.items() if metric.takes in inputs]
