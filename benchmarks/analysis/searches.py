"""The searches for settings that a run holds: their trials, and what validation chose among them."""

import math
from dataclasses import dataclass, replace
from typing import Any

from benchmarks.analysis.columns import Column
from benchmarks.records import formats
from benchmarks.records.formats import Record
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Settings

PARTS = ("validation", "test")


@dataclass(frozen=True)
class Search:
    entry: Entry  # The fit that it tuned.
    aim: str
    trials: list[Record]  # The defaults first. Each has `settings`, and the metrics of some of the `PARTS`.
    chosen: int
    budget: int  # How many of the trials could be chosen.
    size: int  # Of its grid.
    space: dict[str, list[Any]]  # Earlier releases did not store it.

    @property
    def settings(self) -> Settings:
        return self.trials[self.chosen]["settings"]

    @property
    def n_counted(self) -> int:
        return min(len(self.trials), self.budget)

    @property
    def extent(self) -> str:
        """Such as "8 of 12 settings", where it did not try them all."""
        return f"{self.n_counted} of {self.size} settings" if self.n_counted < self.size else ""

    @property
    def is_of_a_part(self) -> bool:
        """Whether the trials were of less than the method, such as one member of an ensemble."""
        return self.trials[self.chosen].get("key") not in (None, self.entry.record.get("key"))

    def scores(self, trial: int, part: str) -> dict[str, float]:
        measured = self.trials[trial].get(part) or {}
        return {name: value for name, value in measured.items() if name not in self.entry.outdated}

    def best_of_first(self, n: int, aim: Column) -> int:
        """The trial that validation would choose among the first n. The earliest best wins."""

        def merit(trial: int) -> float:
            score = self.scores(trial, "validation").get(aim.name, math.nan)
            return -math.inf if math.isnan(score) else aim.sign * score

        return max(range(min(n, len(self.trials))), key=merit)

    def edge(self, name: str) -> str:
        """At which end of its grid a chosen number lies, if any. Of two values, each would be an end."""
        grid, value = self.space.get(name, []), self.settings.get(name)
        if len(grid) < 3 or not all(type(each) in (int, float) for each in (value, *grid)):
            return ""
        # A default outside the grid may be in another unit, as PLST's count is beside its shares.
        return "lowest" if value == min(grid) else "highest" if value == max(grid) else ""


def of_fit(results: Results, entry: Entry) -> Search | None:
    if stored := entry.record.get("search"):
        trials, space = stored["trials"], stored["space"]
        aim = stored["aim"] if "macro_f1" in entry.metrics else "auc"
        size = math.prod(len(values) for values in space.values())
        return Search(entry, aim, trials, stored["chosen"], stored["budget"], size, space)
    # Before format 3, a search had a record of its own, with one number a trial.
    path = results.tunings.get(entry.dataset, {}).get(formats.tuning_key(entry.method, entry.fold))
    if not path or entry.from_reference or entry.record.get("chosen_by") != "tuned":
        return None
    facts = (formats.result(results.folder / path) or {}).get("facts", {})
    if not facts.get("trials"):
        return None
    aim = "auc" if results.datasets[entry.dataset]["task"] == "binary" else "quality"
    trials = [trial | {"validation": {aim: trial["validation"]}} for trial in facts["trials"]]
    chosen = [trial["settings"] for trial in trials].index(facts["chosen"])
    return Search(entry, aim, trials, chosen, len(trials), facts.get("settings_in_all", 0), {})


def at_defaults(entry: Entry, search: Search | None) -> Entry:
    """A fit as its method's default settings would have made it, or else not run, with the reason."""
    if entry.state != "done":
        return entry
    record = {key: value for key, value in entry.record.items() if key != "chosen_by"}
    if why := _why_no_defaults(entry, search):
        return replace(entry, state="not run", reason=why)
    if search:
        record.pop("peak_rss_mb", None)  # It is the whole search's.
        record |= {"parts": {"": search.scores(0, "test")}, "fit_seconds": search.trials[0]["fit_seconds"]}
    return replace(entry, record=record, budget=None)


def _why_no_defaults(entry: Entry, search: Search | None) -> str:
    record = entry.record
    if "fit_seconds" not in record:
        return "the scores were made elsewhere, at settings that are not known"
    if record.get("chosen_by") == "reference":
        return "the settings were taken from the reference run, and no others were tried"
    if record.get("chosen_by") != "tuned":
        return ""
    if search and search.scores(0, "test"):
        return "tuning tried only a part of the method" if search.is_of_a_part else ""
    if search or record["made_by"] in (formats.FIRST_RELEASE, "0.2.0"):
        return f"adios-bench {record['made_by']} made the fits, and kept no test scores of default settings"
    has_one_setting = "tuned_with" in record  # Its own search then stores no trials.
    return "" if has_one_setting else "the settings were taken from another method's tuning"
