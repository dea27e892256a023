"""How a table's fits were made, as far as its notes must say."""

from collections import defaultdict
from collections.abc import Iterable

from benchmarks.analysis import views
from benchmarks.analysis.frame import Fits
from benchmarks.analysis.ranks import Contest
from benchmarks.records import formats
from benchmarks.records.results import Entry


def repeats(fits: Fits) -> dict[tuple[int, int], list[str]]:
    """The datasets, by their numbers of folds and of seeds."""
    found = defaultdict(list)
    for dataset, own in fits.done.by("dataset").items():
        found[len(own.by("fold")), len(own.by("seed"))].append(dataset)
    return found


def thresholds(fits: Fits) -> dict[str, list[str]]:
    """The methods, by their thresholding rule. The commonest rule is first."""
    methods = defaultdict(set)
    for entry in fits.done:
        methods[views.threshold_rule(entry)].add(entry.method)
    rules = sorted(methods, key=lambda rule: (-len(methods[rule]), rule != "frequency"))
    return {rule: fits.frame.in_order(methods[rule]) for rule in rules}


def ensemble_costs(fits: Fits) -> list[tuple[str, float, str]]:
    """As `Contest.costs`, against the single method that is best by quality."""
    if not any(entry.is_ensemble for entry in fits):
        return []
    return Contest(fits).costs


def unequal_budgets(entries: Iterable[Entry]) -> dict[tuple[tuple[int, str], ...], list[str]]:
    """The datasets whose methods had different numbers of trials, by their pairs of number and method."""
    tuned = defaultdict(set)
    for entry in entries:
        if entry.budget and entry.state == "done":
            tuned[entry.dataset, entry.is_under_authors_protocol].add((entry.budget, entry.method))
    found = defaultdict(list)
    for (dataset, _), pairs in tuned.items():
        if len({budget for budget, _ in pairs}) > 1:
            found[tuple(sorted(pairs))].append(dataset)
    return found


def releases(entries: Iterable[Entry]) -> dict[str, list[str]]:
    """The methods with results of each release but this one. None are named if one release made them all."""
    made = {(entry.record["made_by"], entry.method) for entry in entries if entry.state == "done"}
    found = defaultdict(list)
    for release, method in sorted(made):
        found[release].append(method)
    others = [release for release in found if release != formats.THIS_RELEASE]
    return {release: found[release] if len(found) > 1 else [] for release in others}
