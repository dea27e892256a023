"""How a table's fits were made, as far as its notes must say."""

from collections import defaultdict
from collections.abc import Iterable

from benchmarks.analysis import views
from benchmarks.analysis.frame import Fits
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


def unequal_budgets(entries: Iterable[Entry]) -> dict[str, dict[int, list[str]]]:
    """The methods by their number of trials, on each dataset where that is not the same for all."""
    tuned = {(e.dataset, e.budget, e.method) for e in entries if e.budget and e.state == "done"}
    found: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for dataset, budget, method in sorted(tuned):
        found[dataset].setdefault(budget, []).append(method)
    return {dataset: budgets for dataset, budgets in found.items() if len(budgets) > 1}


def releases(entries: Iterable[Entry]) -> dict[str, list[str]]:
    """The methods with results of each release but this one. None are named if one release made them all."""
    made = {(entry.record["made_by"], entry.method) for entry in entries if entry.state == "done"}
    found = defaultdict(list)
    for release, method in sorted(made):
        found[release].append(method)
    others = [release for release in found if release != formats.THIS_RELEASE]
    return {release: found[release] if len(found) > 1 else [] for release in others}
