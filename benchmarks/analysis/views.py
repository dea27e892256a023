"""The ways in which a fit is scored. Each is a `view` in the frame, from some part of its record."""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.analysis.columns import QUALITY
from benchmarks.records.formats import LABEL_BANDS, by_decisions
from benchmarks.records.results import Entry

TEST = "test"
VALIDATION = "validation"
AS_IN_PAPER = "the paper's thresholds"
BY_DECISIONS = "ranked by the paper's decisions"

_RULES = ("frequency", "tuned", "adaptive", "fixed")


def of(entry: Entry) -> Iterator[tuple[str, dict[str, float]]]:
    """Each view of a finished fit, with its metrics."""
    parts = entry.record["parts"]
    yield TEST, _with_quality(entry.metrics)
    if not entry.part:
        yield AS_IN_PAPER, _with_quality(entry.metrics | parts.get(_papers_part(entry), {}))
        yield BY_DECISIONS, parts.get(by_decisions(_papers_part(entry)), {})
        for part in (VALIDATION, *LABEL_BANDS):
            yield part, _with_quality(parts.get(part, {}))


def stored_part(entry: Entry, view: str, metric: str) -> str:
    """The part under which a value's replicates are kept."""
    if view == AS_IN_PAPER and metric in entry.record["parts"].get(_papers_part(entry), {}):
        return _papers_part(entry)
    return view if view in LABEL_BANDS else entry.part


def threshold_rule(entry: Entry) -> str:
    """The first release recorded a rule only as a parameter, and the paper's was its default."""
    rule = entry.facts.get("threshold") or entry.record.get("hyperparameters", {}).get("threshold")
    return rule if rule in _RULES else "adaptive"


def differs_from_paper(entry: Entry) -> bool:
    """Whether the fit has a rule of its own, and was scored under the paper's too."""
    return _papers_part(entry) != entry.part


def _papers_part(entry: Entry) -> str:
    rule = "fixed" if entry.method == "fastxml" else "adaptive"
    part = f"threshold={rule}"
    return part if threshold_rule(entry) != rule and part in entry.record.get("parts", {}) else entry.part


def _with_quality(metrics: dict[str, float]) -> dict[str, float]:
    if not all(name in metrics for name in QUALITY):
        return metrics
    return metrics | {"quality": fmean([metrics[name] for name in QUALITY])}
