"""The size rule: the larger a dataset, the fewer settings, seeds and folds, for every method alike."""

from dataclasses import dataclass

from benchmarks.data.outlook import expected_counts
from benchmarks.records.runs import Settings


@dataclass(frozen=True)
class Allowance:
    """The most that a dataset gets of each. None sets no limit."""

    candidates: int | None = None
    seeds: int | None = None
    folds: int | None = None


def of_summary(summary: Settings) -> float:
    """The numbers that a dataset's rows in use hold: their features that are not zero, and every label."""
    rows = summary.get("used_rows") or summary.get("labelled_rows", 0)
    return rows * (values_a_row(summary) + summary.get("labels", 0))


def of_entry(entry: Settings) -> float:
    """The same from the catalogue, before there is a summary. It is 0 for a user's own file."""
    return of_summary(expected_counts(entry))


def values_a_row(summary: Settings) -> float:
    return summary.get("values_a_row") or 0


def allowance(size: float, config: Settings, changes: Settings) -> Allowance:
    """That of the highest step that `size` reaches, but for what the user has set outright."""
    reached = [step for step in config["size_rule"] if size >= step["from"]]
    step: Settings = max(reached, key=lambda step: step["from"], default={})
    given = {*changes, *changes.get("tuning", {})}
    return Allowance(**{key: most for key, most in step.items() if key != "from" and key not in given})


def capped(asked: int, most: int | None) -> int:
    return min(asked, most or asked)
