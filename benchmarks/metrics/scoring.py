"""Applying every metric that a part's predictions allow."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from benchmarks.errors import UserError
from benchmarks.metrics.bands import by_band
from benchmarks.metrics.bootstrap import bootstrap_weights
from benchmarks.metrics.built_in import BUILT_IN
from benchmarks.metrics.sample import RankedByDecisions, Sample
from benchmarks.records.formats import by_decisions
from benchmarks.records.predictions import BestScores, Predictions

VALIDATION = "validation"  # The one part that is not of test rows. Nothing is compared on it.


def built_in_values(
    parts: Iterable[tuple[str, Predictions]], n_replicates: int
) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each part and metric, with its value followed by its replicates."""
    test_weights = None
    for part, found in parts:
        if part != VALIDATION and test_weights is None:
            test_weights = bootstrap_weights(found.truth.shape[0], found.groups, n_replicates)
        weights = np.ones((found.truth.shape[0], 1), np.uint8) if part == VALIDATION else test_weights
        sample, inputs = Sample(found, np.asarray(weights)), _inputs(found)
        for name, metric in BUILT_IN.items():
            if metric.takes in inputs:
                yield part, name, metric.values(sample)
        if not part:
            yield from ((band, "macro_f1", values) for band, values in by_band(sample))
        if "decisions" in inputs and (not part or part.startswith("threshold=")):
            ranked, by_these = RankedByDecisions(found, sample.weights[:, :1]), by_decisions(part)
            yield from ((by_these, n, m.values(ranked)) for n, m in BUILT_IN.items() if n.startswith("p@"))


def own_value(function: Any, found: Predictions) -> float | None:
    """A user's metric, which gets dense arrays of its own. None where there are none to give."""
    takes = function.metric["takes"]
    if isinstance(found.scores, BestScores) or "scores" not in _inputs(found):
        return None
    assert found.decisions is not None and found.scores is not None
    given = found.scores.copy() if takes == "scores" else found.decisions.astype(np.int32).toarray()
    value = np.asarray(function(found.truth.astype(np.int32).toarray(), given))
    if value.size != 1 or value.dtype.kind not in "biuf":
        what = f"an array of shape {value.shape}" if value.size != 1 else repr(value.item())
        raise UserError(f"It must return one number, not {what}.")
    return float(value.item())


def _inputs(found: Predictions) -> set[str]:
    if found.decisions is None:
        return {"one score a row"}
    if found.scores is None:
        return {"decisions"}
    return {"decisions", "best scores", *([] if isinstance(found.scores, BestScores) else ["scores"])}
