"""A results folder as one long table, and the selections from it that everything drawn is made of."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from benchmarks.analysis import columns, searches, views
from benchmarks.analysis.columns import Column
from benchmarks.analysis.printed import printed_table
from benchmarks.analysis.rules import Rules
from benchmarks.analysis.searches import Search
from benchmarks.records import formats
from benchmarks.records.results import Entry, Results
from benchmarks.records.runs import Settings

if TYPE_CHECKING:
    import pandas as pd

ADIOS = "adios-mbc"
PLUS = ("adios-plus", "mlp-plus", "mlp-matched-plus")  # Our method, and its two controls.
_KEYS = ["experiment", "dataset", "method", "setting", "fold", "seed"]


class Measurement(NamedTuple):
    entry: Entry
    value: float


class Frame(Results):
    """Make one with `Frame.of`, and pass it on: it keeps what it has worked out."""

    @staticmethod
    def of(results: Results) -> "Frame":
        if isinstance(results, Frame):
            return results
        return Frame(**{each.name: getattr(results, each.name) for each in fields(results)})

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each value: `fit` (its entry's place), `view`, `metric`, `value` and the `_KEYS`."""
        import pandas as pd

        contest = [entry for entry in self.entries if not entry.is_under_authors_protocol]
        scored = [entry.record for entry in contest if "macro_f1" in entry.metrics]
        rows, is_mixed = [], not all(map(formats.lacks_own_thresholds, scored))
        for place, entry in enumerate(self.entries):
            if entry.state == "done":
                void = {*entry.outdated, *self._inapplicable[entry.dataset]}
                if is_mixed and formats.lacks_own_thresholds(entry.record):
                    void.update(formats.AT_THEIR_OWN)  # They would lose unfairly.
                for view, metrics in views.of(entry):
                    rows += [(place, view, name, metrics[name]) for name in metrics if name not in void]
        keys = [[getattr(entry, key) for key in _KEYS] for entry in self.entries]
        values = pd.DataFrame(rows, columns=["fit", "view", "metric", "value"])
        values = values.astype({"fit": int, "view": "category", "value": float})
        return values.join(pd.DataFrame(keys, columns=_KEYS), on="fit")

    @cached_property
    def by_metric(self) -> dict[Any, dict[int, float]]:
        """The values of each view and metric, by fit. A pandas call for each cell would be too slow."""
        groups = self.table[["view", "metric", "fit", "value"]].groupby(["view", "metric"], observed=True)
        return {key: dict(zip(own.fit.tolist(), own.value.tolist(), strict=True)) for key, own in groups}

    @cached_property
    def replicates(self) -> dict[Path, dict[str, Any]]:
        """The arrays that have been read of each record."""
        return {}

    @cached_property
    def searches(self) -> dict[Path, Search]:
        """By the record of the fit that each tuned: a fold's fit of seed 0."""
        found = {entry.path: searches.of_fit(self, entry) for entry in self.main.done.where(seed=0)}
        return {path: search for path, search in found.items() if search and search.trials}

    @cached_property
    def whole(self) -> "Frame":
        return Frame.of(self.narrowed_from) if self.narrowed_from else self

    @cached_property
    def rules(self) -> Rules:
        return Rules(**self.config["verdicts"])

    @property
    def level(self) -> float:
        """The chance that an interval misses, or that a test finds what is not there."""
        return self.rules.level

    def settings(self, experiment: str) -> Settings:
        return self.config["experiments"].get(experiment, {})

    def datasets_for(self, experiment: str) -> list[str]:
        """The run's datasets, less those that the experiment's `datasets` leaves out."""
        wanted = self.settings(experiment).get("datasets")
        return [name for name in self.datasets if wanted is None or name in wanted]

    def fits(self, experiment: str) -> "Fits":
        """Table 4 takes in the leaderboard's methods where the user names them."""
        if experiment == "table4" and "rows" in self.config:
            return self.multilabel
        return self._by_experiment.get(experiment, Fits(self))

    @cached_property
    def multilabel(self) -> "Fits":
        """One fit for each dataset, method, fold and seed: Table 4's, and those that the leaderboard adds."""
        table4 = self._by_experiment.get("table4", Fits(self)).where(setting="")
        ran = {(entry.dataset, entry.method) for entry in table4}
        return table4 + self.fits("leaderboard").only(lambda entry: (entry.dataset, entry.method) not in ran)

    @property
    def main(self) -> "Fits":
        """The fits that users compare and export, of both tasks."""
        return self.multilabel + self.fits("ssfl-baselines").where(setting="")

    def in_order(self, methods: Iterable[str]) -> list[str]:
        """The user's order, or else the paper's methods in its order, the others by name, and ensembles."""
        first = self.config.get("rows") or [row["method"] for row in printed_table("table5")]
        present = set(methods)
        others = sorted(present.difference(first), key=lambda method: (method in self.ensembles, method))
        return [method for method in first if method in present] + others

    def families(self, datasets: Iterable[str]) -> list[list[str]]:
        """Related datasets together. One without a family stands alone."""
        found = defaultdict(list)
        for name in datasets:
            found[self.datasets[name].get("family") or name].append(name)
        return list(found.values())

    @cached_property
    def _by_experiment(self) -> dict[str, "Fits"]:
        return Fits(self, range(len(self.entries))).by("experiment")

    @cached_property
    def _inapplicable(self) -> dict[str, list[str]]:
        metrics = {name for entry in self.entries for name in entry.metrics}
        return {
            dataset: [name for name in metrics if not columns.applies(name, summary)]
            for dataset, summary in self.datasets.items()
        }


@dataclass(frozen=True, eq=False, repr=False)
class Fits:
    """Some of a frame's fits, finished or not, in one view. It iterates over their entries."""

    frame: Frame
    places: Sequence[int] = ()
    view: str = views.TEST

    def __iter__(self) -> Iterator[Entry]:
        return map(self.frame.entries.__getitem__, self.places)

    def __len__(self) -> int:
        return len(self.places)

    def __add__(self, other: "Fits") -> "Fits":
        return Fits(self.frame, [*self.places, *other.places], self.view)

    def under(self, view: str) -> "Fits":
        return replace(self, view=view)

    def only(self, keep: Callable[[Entry], object]) -> "Fits":
        entries = self.frame.entries
        return Fits(self.frame, [place for place in self.places if keep(entries[place])], self.view)

    def where(self, **wanted: Any) -> "Fits":
        """Those whose entries have these fields."""
        entries, places = self.frame.entries, self.places
        for name, value in wanted.items():
            places = [place for place in places if getattr(entries[place], name) == value]
        return Fits(self.frame, places, self.view)

    def on(self, datasets: Iterable[str]) -> "Fits":
        wanted = set(datasets)
        return self.only(lambda entry: entry.dataset in wanted)

    def by(self, key: str) -> dict[Any, "Fits"]:
        """Grouped by a field of their entries. Datasets and methods come in the order of the tables."""
        groups = defaultdict(list)
        for place, entry in zip(self.places, self, strict=True):
            groups[getattr(entry, key)].append(place)
        order = list(groups)
        if key == "dataset":
            order = [name for name in self.frame.datasets if name in groups]
        elif key == "method":
            order = self.frame.in_order(groups)
        return {name: Fits(self.frame, groups[name], self.view) for name in order}

    def by_setting(self, name: str) -> dict[float, "Fits"]:
        """Those of the settings written `name=number`, by that number in rising order."""
        own = self.only(lambda entry: entry.setting.startswith(f"{name}="))
        groups = {float(setting.partition("=")[2]): fits for setting, fits in own.by("setting").items()}
        return {number: groups[number] for number in sorted(groups)}

    @property
    def done(self) -> "Fits":
        return self.where(state="done")

    @property
    def dataset(self) -> str:
        """Of fits on one dataset."""
        return next(iter(self)).dataset

    @property
    def table(self) -> "pd.DataFrame":
        """Their rows of the frame."""
        table = self.frame.table
        return table[table.fit.isin(self.places) & (table.view == self.view)]

    @property
    def searches(self) -> list[Search]:
        known = self.frame.searches
        return [known[entry.path] for entry in self if entry.path in known]

    def measured(self, metric: str) -> list[Measurement]:
        values, entries = self.frame.by_metric.get((self.view, metric), {}), self.frame.entries
        return [Measurement(entries[place], values[place]) for place in self.places if place in values]

    def values(self, metric: str) -> list[float]:
        return [value for _, value in self.measured(metric)]

    def column(self, metric: str) -> Column:
        measured = self.measured(metric)
        record = measured[0].entry.record if measured else {}
        return columns.described(metric, record, [value for _, value in measured])

    def columns(self, default: Sequence[str] = columns.PAPERS) -> list[Column]:
        """Every metric that the user chose, or else those of the `default` that apply to some dataset."""
        summaries = [self.frame.datasets[name] for name in self.by("dataset")]
        useful = [name for name in default if any(columns.applies(name, each) for each in summaries)]
        return [self.column(name) for name in self.frame.config.get("metrics") or useful or default]


def without_stand_ins(names: Sequence[str], summaries: dict[str, Settings]) -> list[str]:
    """A stand-in beside its original would count the same data twice."""
    return [name for name in names if summaries[name].get("stands_in_for") not in names]
